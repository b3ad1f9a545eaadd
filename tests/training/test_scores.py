import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from inference import Policy
from training.evaluation.intervals import share
from training.evaluation.policies import consequences, policy_reaching, threshold_for
from training.evaluation.report import Answer
from training.evaluation.scores import summarise

LABELS = st.sampled_from(["healthy", "blight", "mold"])


def answer(truth, label, confidence, withheld=False, group="one"):
    sick = 1 - confidence if label == "healthy" else confidence
    return Answer(
        file="f",
        group=group,
        truth=truth,
        label=label,
        confidence=confidence,
        sick_chance=sick,
        withheld=withheld,
    )


@settings(max_examples=20)
@given(
    st.lists(st.builds(answer, LABELS, LABELS, st.floats(0, 1), group=st.text("abc", max_size=2)), min_size=1)
)
def test_scores_agree_with_scikit_learn(answers):
    section = summarise("All", answers, Policy(0.8, 0.9), {})
    truth, given_labels = [a.truth for a in answers], [a.label for a in answers]
    assert section.accuracy.value == pytest.approx(accuracy_score(truth, given_labels))
    expected = f1_score(truth, given_labels, labels=sorted(set(truth)), average="macro", zero_division=0)
    assert section.macro_f1.value == pytest.approx(expected)
    assert sum(each.photos for each in section.reliability) == len(answers)


def test_wilson_intervals_match_published_values():
    assert (share(81, 263).low, share(81, 263).high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert (share(0, 20).low, share(0, 20).high) == pytest.approx((0, 0.1611), abs=1e-4)


ANSWERS = [
    answer("blight", "blight", 0.95),
    answer("blight", "healthy", 0.85),
    answer("healthy", "healthy", 0.88),
    answer("healthy", "mold", 0.6),
    answer("mold", "blight", 0.99, withheld=True),
]


def test_a_higher_bar_for_healthy_trades_missed_infections_for_false_alarms():
    lax, strict = consequences(ANSWERS, Policy(0.8, 0.8)), consequences(ANSWERS, Policy(0.8, 0.9))
    assert (lax.missed_infections, lax.false_alarms, lax.to_a_person) == (1, 1, 2)
    assert (strict.missed_infections, strict.false_alarms, strict.to_a_person) == (0, 2, 4)


def test_the_lowest_threshold_that_is_right_often_enough_is_chosen():
    assert policy_reaching(0.6, ANSWERS, Policy(0.9, 0)).threshold == 0.61
    assert policy_reaching(1, ANSWERS, Policy(0.9, 0)).threshold == 0.86
    assert policy_reaching(0.9, ANSWERS[3:], Policy(0.9, 0)) is None
    assert threshold_for(0.9, np.array([0.5, 0.99]), np.array([1.0, 0.0])) == 1


def test_a_few_perfect_answers_leave_doubt_about_f1():
    answers = [
        answer(label, label, 0.9, group=f"{label}{n}") for label in ("healthy", "mold") for n in range(3)
    ]
    f1 = summarise("All", answers, Policy(0.8, 0.9), {}).macro_f1
    assert (f1.value, round(f1.low, 2), f1.high) == (1, 0.61, 1)
