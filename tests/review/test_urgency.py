import pytest

from greenhouse.review.queue import waiting_cases
from tests.support.cases import add_frame, leaves, unsure


@pytest.mark.parametrize(("confidence", "urgent"), [(0.01, False), (0.3, True)])
def test_only_a_plausible_guess_of_an_urgent_disease_is_urgent(store, corpus, confidence, urgent):
    add_frame(store, leaves(corpus, 1)[0], confidence=confidence, **unsure("late_blight"))
    assert [case.urgent for case in waiting_cases(store)] == [urgent]
