"""One person's sitting at the queue: the open case, what they skipped, and what they can undo."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from typing import NamedTuple

import streamlit as st

from dashboard.context import current_view
from dashboard.permissions import require
from dashboard.text import plain
from dashboard.wording import moment
from greenhouse.access.roles import OWNER
from greenhouse.errors import LeafwatchError
from greenhouse.photos.decisions import Decision, Finding
from greenhouse.review.deciding import Receipt, Reviewer
from greenhouse.review.labels import completed, known_labels
from greenhouse.review.queue import Case, get_case, urgent_count, waiting_ids
from greenhouse.service.installation import View
from greenhouse.store import Store
from greenhouse.wording import count
from inference import label_name

NAME, MODE = "reviewer", "cases"
UNNAMED = "Anonymous"
ONE_BY_ONE, SEVERAL, DECIDED = "One by one", "Several", "Decided"


class Ticket(NamedTuple):
    """A case's number means nothing without its store: the demo has one of its own."""

    store: Store
    case_id: int

    def load(self) -> Case:
        return get_case(self.store, self.case_id)


def stores_of(view: View) -> list[Store]:
    return list(dict.fromkeys([view.own_store, view.store]))


def reviewer(store: Store) -> Reviewer:
    """Who is acting, if they may. Every action on the page asks here."""
    person = require("decide")
    # Until there are accounts, the person at this machine says who they are.
    return Reviewer(
        store, (st.session_state.get(NAME, "").strip() or UNNAMED) if person is OWNER else person.name
    )


@dataclass
class Desk:
    """The methods that change it are widgets' callbacks."""

    # It stays open until this person moves on, so that no key lands on a case that they have not seen.
    opened: Ticket | None = None
    writing: bool = False
    skipped: list[Ticket] = field(default_factory=list)
    undoable: list[list[tuple[Store, Decision]]] = field(default_factory=list)
    # So that correcting a class does not mean typing the advice again.
    undone_advice: dict[Ticket, str | None] = field(default_factory=dict)
    # Markdown: what the last action did, and what went wrong or needs a second look.
    news: str = ""
    warnings: list[str] = field(default_factory=list)

    def queue(self, view: View) -> list[Ticket]:
        """Urgent cases first, and skipped ones last."""
        urgent: list[Ticket] = []
        others: list[Ticket] = []
        for store in stores_of(view):
            tickets, pressing = [Ticket(store, case) for case in waiting_ids(store)], urgent_count(store)
            urgent += tickets[:pressing]
            others += tickets[pressing:]
        turn = {ticket: number for number, ticket in enumerate(self.skipped, 1)}
        return sorted(urgent + others, key=lambda ticket: turn.get(ticket, 0))

    def open(self, ticket: Ticket | None) -> None:
        self.opened, self.writing = ticket, False

    def open_alone(self, ticket: Ticket) -> None:
        self.open(ticket)
        st.session_state[MODE] = ONE_BY_ONE

    def write(self, writing: bool) -> None:
        self.writing = writing

    def skip(self, ticket: Ticket) -> None:
        self.skipped.append(ticket)
        self._tell("Skipped. It comes round again after the others.")
        self.open(None)

    def decide(self, shown: Sequence[tuple[Store, Case]], finding: Finding) -> None:
        with self._action():
            if not shown:
                raise LeafwatchError("No case is ticked; tick those that this decision is for.")
            known = known_labels(shown[0][0], shown[0][1].diagnosis.crop)
            if finding.kind == "diagnosis":
                label, second = (
                    completed(typed or "", known) for typed in (finding.label, finding.second_label)
                )
                finding = replace(finding, label=label, second_label=second)
            # Read before any writing, since the next key can stop this run wherever it asks Streamlit.
            people, zone = {store: reviewer(store) for store, _ in shown}, current_view().zone
            made: list[tuple[Store, Decision]] = []
            warnings = []
            for store, person in people.items():
                cases = {case.id: case for holder, case in shown if holder is store}
                for receipt in person.decide(list(cases.values()), finding):
                    made.append((store, receipt.decision))
                    warnings += _overlap(cases[receipt.decision.case_id], receipt, zone)
            # The same key again must not wipe what the first press had to say.
            if [made] != self.undoable[-1:]:
                self.undoable.append(made)
                self._tell(_saved(made[0][1].finding, [case for _, case in shown], known), *warnings)
            self.open(None)

    def undo_last(self) -> None:
        if self.undoable:
            self.undo(self.undoable[-1])

    def undo(self, made: list[tuple[Store, Decision]]) -> None:
        with self._action():
            for store, decision in made:
                reviewer(store).undo(decision)
                ticket = Ticket(store, decision.case_id)
                self.undone_advice[ticket] = decision.finding.advice
                self.open(ticket)
            self.undoable = [each for each in self.undoable if each != made]
            self._tell(f"Undone: **{plain(made[0][1].finding.name)}**.")

    def split(self, store: Store, picture_id: int) -> None:
        with self._action():
            reviewer(store).split(picture_id)
            self._tell("That frame now waits as a case of its own.")

    def _tell(self, news: str, *warnings: str) -> None:
        self.news, self.warnings = news, list(warnings)

    @contextmanager
    def _action(self) -> Iterator[None]:
        try:
            yield
        except LeafwatchError as error:
            self._tell("", plain(str(error)))


def my_desk(view: View) -> Desk:
    """A fresh one when the demo ends, since its cases go with it."""
    desks: dict[Store, Desk] = st.session_state.setdefault("desks", {})
    return desks.setdefault(view.store, Desk())


def _saved(finding: Finding, cases: Sequence[Case], known: Sequence[str]) -> str:
    several = f" for {count(len(cases), 'case')}" if len(cases) > 1 else ""
    news = f"Saved{several}: **{plain(finding.name)}**."
    if {finding.label, finding.second_label} - {None, *known}:
        news += " That is a new class."
    if cases[0].blind and not several:
        news += f" The model had said {plain(label_name(cases[0].diagnosis.label or '').lower())}."
    return news


def _overlap(shown: Case, receipt: Receipt, zone: tzinfo) -> list[str]:
    earlier = receipt.replaced
    if earlier is None or earlier == shown.decision:
        return []
    when = moment(earlier.time, zone)
    return [
        f"**{plain(earlier.who)} had already decided that case** ({when}): "
        f"{plain(earlier.finding.name)}. Both are on record and yours stands. Undo goes back to theirs."
    ]
