from datetime import UTC, date, datetime, timedelta

import pytest

from greenhouse.errors import LeafwatchError
from greenhouse.leaves.lesion_growth import treatment_effects
from greenhouse.leaves.trends import DailySpread
from greenhouse.readings.diary import Entry, add_entry, entries, remove_entry

pytestmark = pytest.mark.both_databases

NOW = datetime(2026, 6, 8, 12, tzinfo=UTC)
DAY = timedelta(days=1)


def test_entries_can_be_backdated_and_removed_but_not_foretold(store):
    add_entry(store, "fed", NOW)
    add_entry(store, "pruned", NOW, time=NOW - DAY, note=" row\n3 ")
    with pytest.raises(LeafwatchError, match="still to come"):
        add_entry(store, "fed", NOW, time=NOW + DAY)
    fed, pruned = entries(store, NOW - DAY, NOW + DAY)
    assert (pruned.name, pruned.note) == ("Pruned", "row 3")
    remove_entry(store, fed.id)
    assert entries(store, NOW - DAY, NOW) == [pruned]


def test_growth_is_compared_on_either_side_of_a_spray_from_one_camera_position():
    medians = [2 * day for day in range(8)] + [14 + day / 2 for day in range(1, 8)]
    days = [DailySpread(date(2026, 6, day), 0, median, 0, 9) for day, median in enumerate(medians, 1)]
    spray, move = Entry(1, NOW, "sprayed", ""), Entry(2, NOW + 2 * DAY, "moved_camera", "")
    (effect,) = treatment_effects(days, [spray], UTC)
    assert (effect.before, effect.after) == pytest.approx((2, 0.5))
    (effect,) = treatment_effects(days, [spray, move], UTC)
    assert (effect.before, effect.after) == (pytest.approx(2), None)
