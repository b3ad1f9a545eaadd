from datetime import timedelta

import pytest

from benchmarks.alert_delays import PLANTED, START, blame, faults_for, live_through
from data_sources.simulation.scenario import Scenario

STEP = timedelta(days=2)


@pytest.mark.parametrize("seed", [11, 12, 13])
def test_each_planted_fault_raises_its_alert_once(store, seed):
    faults = faults_for(seed)
    caught, others = blame(live_through(store, Scenario(start=START, seed=seed, faults=faults), STEP), faults)
    assert set(caught) == {(trouble, kind) for trouble, (*_, kinds) in PLANTED.items() for kind in kinds}
    assert others == []
    still_open = {alert.kind for alert in caught.values() if not alert.cleared}
    assert still_open == {"reservoir_low", "disease_suspected", "lesions_rising"}


@pytest.mark.parametrize("seed", [11, 12])
def test_a_healthy_month_raises_none(store, seed):
    assert live_through(store, Scenario(start=START, seed=seed), STEP) == []
