from datetime import UTC, datetime, timedelta

import pytest

from data_sources.simulation.rig import SimulatedRig
from data_sources.simulation.scenario import Fault, Scenario, Trouble
from data_sources.source import Source
from greenhouse.config.settings import Settings
from greenhouse.polling.recorder import Recorder
from tests.dashboard.reading import tile, trace, words

# Midnight in the greenhouse. Frames come at 00:00 (dark), 08:00 and 16:00, and none on the third day.
START = datetime(2024, 6, 1, 17, tzinfo=UTC)
END = START + timedelta(days=4, hours=23)
FAULTS = (Fault(Trouble.BLIGHT, -7), Fault(Trouble.OUTAGE, 2, 3))


@pytest.fixture
def simulated():
    rig = SimulatedRig(Scenario(start=START, faults=FAULTS, photo_interval=timedelta(hours=8)))
    rig.advance(END)
    return rig


def test_spreading_lesions_are_measured_by_day_without_the_dark_frames(simulated, store, show):
    Recorder(store, simulated.source, Settings(), lambda: END).sync()
    page = show("leaf_health")
    assert "Getting worse" in words(page)
    assert "Left out as dark or unreadable: 4 frames" in words(page)
    lesion = trace(page, "Lesion share")
    days = [time and time[:10] for time in lesion["x"]]
    assert days == ["2024-06-02", "2024-06-03", None, "2024-06-05", "2024-06-06", None]
    truth = simulated.camera.lesion_percent(START + timedelta(days=4.5))
    assert lesion["y"][-2] == pytest.approx(truth, abs=7)
    assert "over 4 days" in tile(page, "Disease so far").proto.delta_description

    page = show("leaf_health", day="2024-06-03")
    assert "Frames of 3 Jun" in words(page)
    assert "**3 Jun 2024, 00:00** :gray-badge[:material/dark_mode: Too dark]" in words(page)


def test_without_photos_the_rigs_figures_show_and_ours_are_not_zero(simulated, store, show):
    Recorder(store, Source("simulation", simulated.tree), Settings(), lambda: END).sync()
    page = show("leaf_health")
    assert "No Storage bucket or photo folder is set" in words(page)
    assert {tile(page, name).value for name in ("Lesion share", "Severity grade")} == {"\N{EM DASH}"}
    assert len(list(filter(None, trace(page, "Brown, by the rig")["y"]))) == 4
    assert sum(trace(page, "Early blight")["y"]) == 12
