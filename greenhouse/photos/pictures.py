"""Reads camera frames and uploads, with their diagnoses and what a person decided about them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from greenhouse.photos.decisions import DECISION_COLUMNS, Decision, Kind, decision_from
from greenhouse.photos.storing import load_photo
from greenhouse.store import Store
from greenhouse.store.review_schema import case_pictures, cases, decisions
from greenhouse.store.schema import diagnoses, observations, photo_retries, pictures
from greenhouse.store.unpacking import unpacked
from greenhouse.times import from_seconds, to_seconds
from inference import Observation, observe
from inference.backbone import shipped_model
from inference.results import Diagnosis, Guess, Outcome

PictureKind = Literal["frame", "upload"]


@dataclass(frozen=True, kw_only=True)
class Picture:
    id: int
    kind: PictureKind
    device: str
    time: datetime
    file: str
    # Hashes for `load_photo`. None until the photo has been fetched.
    photo: str | None
    labelled_photo: str | None
    # Why the last attempt at the photo failed.
    photo_problem: str | None
    diagnosis: Diagnosis | None
    # False for a dark, colourless or leafless picture, which must stay out of trends.
    measurable: bool
    too_dark: bool
    # The rig's own figures, as it wrote them.
    rig_label: str | None
    rig_brown_percent: float | None
    plant: str | None
    note: str | None
    drawn: bool
    # Whether its photo was given up to save space.
    thinned: bool
    # None for a frame that is in no case, such as a dark one.
    case_id: int | None
    # Whether its case is in the review queue.
    waiting: bool
    # Outranks the diagnosis, and never replaces it.
    decision: Decision | None

    @property
    def answer(self) -> Diagnosis | None:
        """The diagnosis to act on: a decided class is certain, and any other decision leaves it in doubt."""
        if self.diagnosis is None or self.decision is None:
            return self.diagnosis
        label = self.decision.finding.label
        outcome: Outcome = "confident" if label else "review"
        return replace(self.diagnosis, outcome=outcome, label=label, confidence=None, top=None, reasons=())

    @property
    def settled_label(self) -> str | None:
        """A person's answer, or else the model's if it is sure."""
        answer = self.answer
        return answer.label if answer and answer.outcome == "confident" else None


class FrameFigures(NamedTuple):
    """A frame's numbers alone, light enough to load for years. Ours are None until it is diagnosed."""

    id: int
    time: datetime
    outcome: Outcome | None
    label: str | None
    confidence: float | None
    lesion_percent: float | None
    brown_percent: float | None
    measurable: bool | None
    too_dark: bool | None
    rig_label: str | None
    rig_brown_percent: float | None
    decided_kind: Kind | None
    decided_label: str | None


_JUDGED = (
    pictures.outerjoin(diagnoses)
    .outerjoin(case_pictures, case_pictures.c.picture_id == pictures.c.id)
    .outerjoin(cases, cases.c.id == case_pictures.c.case_id)
    .outerjoin(decisions, decisions.c.id == cases.c.decision_id)
)
# Rows for `picture_from`.
PICTURES = sa.select(
    pictures, diagnoses, photo_retries.c.problem, case_pictures.c.case_id, cases.c.cause, *DECISION_COLUMNS
).select_from(
    _JUDGED.outerjoin(
        photo_retries, (photo_retries.c.picture_id == pictures.c.id) & (photo_retries.c.role == "photo")
    )
)


def list_pictures(
    store: Store,
    kind: PictureKind | None = None,
    *,
    start: datetime | None = None,
    end: datetime | None = None,
    outcome: Outcome | None = None,
    having: Literal["photo", "labelled_photo"] | None = None,
    limit: int | None = None,
    camera: str | None = None,
) -> list[Picture]:
    """Newest first, from `start` up to but not including `end`."""
    query = _within(PICTURES, kind, start, end, camera).order_by(pictures.c.time.desc(), pictures.c.id.desc())
    if outcome:
        query = query.where(diagnoses.c.outcome == outcome)
    if having:
        query = query.where(pictures.c[having].is_not(None))
    with store.read() as connection:
        return [picture_from(row) for row in connection.execute(query.limit(limit))]


def each_picture(
    store: Store, kind: PictureKind, start: datetime | None = None, end: datetime | None = None
) -> Iterator[Picture]:
    """Oldest first, without holding them all in memory."""
    query = _within(PICTURES, kind, start, end).order_by(pictures.c.time, pictures.c.id)
    with store.read() as connection:
        yield from map(picture_from, connection.execute(query))


def get_picture(store: Store, picture_id: int) -> Picture | None:
    with store.read() as connection:
        row = connection.execute(PICTURES.where(pictures.c.id == picture_id)).first()
    return picture_from(row) if row else None


def frame_figures(
    store: Store, start: datetime | None = None, end: datetime | None = None, camera: str | None = None
) -> list[FrameFigures]:
    """Oldest first, from `start` up to but not including `end`."""
    columns = [PICTURES.selected_columns[name] for name in FrameFigures._fields]
    query = _within(sa.select(*columns).select_from(_JUDGED), "frame", start, end, camera).order_by(
        pictures.c.time
    )
    with store.read() as connection:
        return [FrameFigures(row[0], from_seconds(row[1]), *row[2:]) for row in connection.execute(query)]


def load_observation(store: Store, picture_id: int, *, look_again: bool = True) -> bytes | None:
    """For `Observation.from_bytes`. One that is damaged, or an earlier backbone's, is made anew."""
    query = sa.select(observations.c.data, pictures.c.photo).join_from(pictures, observations, isouter=True)
    with store.read() as connection:
        data, digest = connection.execute(query.where(pictures.c.id == picture_id)).first() or (None, None)
    stored = unpacked(Observation.from_bytes, data)
    if stored and stored.model == shipped_model():
        return data
    jpeg = load_photo(store, digest) if digest and look_again else None
    return observe(jpeg).to_bytes() if jpeg else None


def _within(
    query: Any,
    kind: PictureKind | None,
    start: datetime | None,
    end: datetime | None,
    camera: str | None = None,
) -> Any:
    if camera:
        query = query.where(pictures.c.device == camera)
    if kind:
        query = query.where(pictures.c.kind == kind)
    if start:
        query = query.where(pictures.c.time >= to_seconds(start))
    if end:
        query = query.where(pictures.c.time < to_seconds(end))
    return query


def picture_from(row: Any) -> Picture:
    file = PurePosixPath(row.file).name if row.kind == "frame" else row.file
    return Picture(
        id=row.id,
        kind=row.kind,
        device=row.device,
        time=from_seconds(row.time),
        file=file,
        photo=row.photo,
        labelled_photo=row.labelled_photo,
        photo_problem=row.problem,
        diagnosis=_diagnosis(row, file) if row.outcome else None,
        measurable=bool(row.measurable),
        too_dark=bool(row.too_dark),
        rig_label=row.rig_label,
        rig_brown_percent=row.rig_brown_percent,
        plant=row.plant,
        note=row.note,
        drawn=row.drawn,
        thinned=row.thinned and row.photo is None,
        case_id=row.case_id,
        waiting=row.cause is not None and row.decided_id is None,
        decision=decision_from(row) if row.decided_id else None,
    )


def _diagnosis(row: Any, file: str) -> Diagnosis:
    return Diagnosis(
        file=file,
        outcome=row.outcome,
        crop=row.crop,
        label=row.label,
        confidence=row.confidence,
        top=tuple(Guess(**guess) for guess in row.top) if row.top else None,
        lesion_percent=row.lesion_percent,
        brown_percent=row.brown_percent,
        reasons=tuple(row.reasons),
        model=row.model,
    )
