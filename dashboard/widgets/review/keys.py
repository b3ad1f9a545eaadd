"""One key for each answer."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from dashboard.widgets.diagnosis import name_of
from dashboard.widgets.review.desk import Desk, Ticket
from dashboard.wording import chance
from greenhouse.photos.decisions import Finding
from greenhouse.review.claims import LEAST_PLAUSIBLE
from greenhouse.review.labels import known_labels
from greenhouse.review.queue import Case

UNUSABLE, UNDO, OUTLINES, MORE, SKIP = "X", "Z", "O", "A", "Right"
# Streamlit keeps C and R for itself.
_FREE = set("ABCDEFGHIJKLMNOPQRSTUVWXYZ") - {UNUSABLE, UNDO, OUTLINES, MORE, "C", "R"}


def answer_keys(desk: Desk, ticket: Ticket, case: Case) -> None:
    def answer(label: str, place: str, shortcut: str | None, finding: Finding, **look: Any) -> None:
        # The case is in the key, so a second press that was meant for it cannot decide the next.
        key = f"{place}-{id(ticket.store)}-{case.id}"
        args = [[(ticket.store, case)], finding]
        st.button(label, key=key, shortcut=shortcut, on_click=desk.decide, args=args, **look)

    guesses = () if case.blind else case.diagnosis.top or ()
    with st.container(gap="xsmall", key="guesses"):
        for rank, guess in enumerate(guesses, 1):
            likely = rank == 1 and guess.probability >= LEAST_PLAUSIBLE
            answer(
                f"{'Confirm ' * likely}**{name_of(guess.label)}** · {chance(guess.probability)}",
                f"guess{rank}",
                str(rank),
                Finding(label=guess.label),
                type="primary" if likely else "secondary",
                width="stretch",
            )
    with st.container(horizontal=True, gap="xsmall"):
        answer("Unusable", "unusable", UNUSABLE, Finding("unusable"), width="stretch")
        st.button("Skip", shortcut=SKIP, on_click=desk.skip, args=[ticket], width="stretch")
        st.button("Advice, lab, other", shortcut=MORE, on_click=desk.write, args=[True], width="stretch")
    with st.container(gap="xsmall"):
        st.caption("Or any class" if guesses else "What do you see?")
        labels = known_labels(ticket.store, case.diagnosis.crop)
        letters = letters_for(labels)
        with st.container(horizontal=True, gap="xsmall"):
            for label in labels:
                answer(
                    name_of(label), f"class-{label}", letters.get(label), Finding(label=label), size="small"
                )


def letters_for(labels: Sequence[str]) -> dict[str, str]:
    """An initial where one is free, or else another of its letters. Later classes move no earlier key."""
    letters: dict[str, str] = {}
    for label in labels:
        initials = [word[:1] for word in label.upper().split("_")]
        for letter in (*initials, *label.upper().split("_")[-1], *sorted(_FREE)):
            if letter in _FREE and letter not in letters.values():
                letters[label] = letter
                break
    return letters
