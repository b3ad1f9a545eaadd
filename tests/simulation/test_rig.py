from datetime import UTC, datetime, timedelta

import pytest

from data_sources.simulation.rig import UID, SimulatedRig
from data_sources.simulation.scenario import Fault, Scenario, Trouble
from greenhouse.config.sensors import sensor_for
from greenhouse.config.settings import Settings

START = datetime(2026, 6, 1, tzinfo=UTC)


def run(*faults, seed=1, days=3):
    """The rig, and each state that its node had."""
    rig = SimulatedRig(Scenario(start=START, seed=seed, faults=faults))
    return rig, [nodes[UID] for _, nodes in rig.advance(START + timedelta(days=days))]


def last_day(nodes, field):
    return [node[field] for node in nodes[-480:]]


def pump_states(nodes):
    return {relays["Buffer Pump"] for relays in last_day(nodes, "relays")}


def browns(rig):
    return [record["brown_percentage"] for record in rig.tree.get("brown_spots_percentage").values()]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_healthy_month_stays_valid_and_on_target(seed):
    _, nodes = run(seed=seed, days=30)
    assert len(nodes) == 30 * 480 + 1
    for field in nodes[0].keys() - {"relays", "timestamp"}:
        sensor, values = sensor_for(field), [node[field] for node in nodes]
        target = Settings().limits(sensor).night
        for extreme in (min(values), max(values)):
            assert sensor.accepts(extreme), field
            assert target.holds(extreme), field


def test_the_seed_decides_the_story_however_it_is_stepped_through():
    rig = SimulatedRig(Scenario(start=START))
    stepped = [nodes[UID] for hours in range(73) for _, nodes in rig.advance(START + timedelta(hours=hours))]
    assert stepped == run()[1] != run(seed=2)[1]


SIGNS = {
    Trouble.OUTAGE: lambda rig, nodes: len(nodes) == 480 and len(browns(rig)) == 48,
    Trouble.DEAD_PROBE: lambda rig, nodes: set(last_day(nodes, "kalium")) == {65535},
    Trouble.FLAT_LINE: lambda rig, nodes: len(set(last_day(nodes, "temperature"))) == 1,
    Trouble.SPIKE: lambda rig, nodes: 85 in last_day(nodes, "temperature"),
    Trouble.HEAT_WAVE: lambda rig, nodes: 40 < max(last_day(nodes, "temperature")) < 50,
    Trouble.COLD_SNAP: lambda rig, nodes: min(last_day(nodes, "temperature")) < 10,
    Trouble.HUMID_SPELL: lambda rig, nodes: sum(value >= 90 for value in last_day(nodes, "humidity")) > 200,
    Trouble.BLIGHT: lambda rig, nodes: rig.camera.lesion_percent(START + timedelta(days=12)) > 10,
    Trouble.SILENT_CAMERA: lambda rig, nodes: len(browns(rig)) == 48 and len(nodes) > 480,
    Trouble.REPEATED_RESULT: lambda rig, nodes: len(set(browns(rig)[-48:])) == 1,
    Trouble.BUFFER_PUMP_OFF: lambda rig, nodes: (
        nodes[-1]["wateranalog"] < 30 and pump_states(nodes) == {"OFF"}
    ),
    Trouble.BUFFER_PUMP_DRY: lambda rig, nodes: (
        nodes[-1]["wateranalog"] < 30 and pump_states(nodes) == {"ON"}
    ),
    Trouble.MISSED_WATERING: lambda rig, nodes: max(last_day(nodes, "moisture")) < 52,
    Trouble.NO_REFILL: lambda rig, nodes: (
        rig.advance(START + timedelta(days=10))[-1][1][UID]["waterlevel"] > 16
    ),
}


@pytest.mark.parametrize("trouble", Trouble)
def test_a_planted_fault_shows_its_sign_and_a_healthy_rig_does_not(trouble):
    assert SIGNS[trouble](*run(Fault(trouble, first_day=1)))
    assert not SIGNS[trouble](*run())
