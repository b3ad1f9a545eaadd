"""Reads Leafwatch's own export of frames back in. It holds their figures, and no photos."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from data_sources.tables.remarks import Remarks
from data_sources.tables.table import Table, as_written
from data_sources.values import as_text
from greenhouse.files.held_frames import add_frame, frame_identity
from greenhouse.store.schema import diagnoses, pictures
from greenhouse.tabular import unguarded

_TELLING = {"time", "device", "file", "outcome", "rig_label", "rig_brown_percent"}
_LONGEST_TEXT = 2000

# No export groups its thousands, so a comma is the decimal mark.
Figure = Annotated[
    float, BeforeValidator(lambda text: str(text).replace(",", ".")), Field(ge=0, allow_inf_nan=False)
]
Share = Annotated[Figure, Field(le=1)]


class ExportedGuess(BaseModel):
    label: str
    probability: Share


class ExportedFrame(BaseModel):
    device: str
    file: str
    outcome: Literal["confident", "review", "no_leaf", "unreadable"] | None = None
    crop: str = "tomato"
    label: str | None = None
    confidence: Share | None = None
    top: Annotated[list[ExportedGuess], BeforeValidator(json.loads)] | None = None
    lesion_percent: Figure | None = None
    brown_percent: Figure | None = None
    reasons: str = ""
    model: str | None = None
    measurable: bool = False
    rig_label: str | None = None
    rig_brown_percent: Figure | None = None
    decision: str | None = None


def holds_frames(table: Table) -> bool:
    return {heading.text for heading in table.headings} >= _TELLING


def read_frames(
    table: Table, times: Sequence[int | None], remarks: Remarks
) -> list[tuple[int, ExportedFrame]]:
    frames = []
    for time, line, *cells in zip(times, table.lines, *table.columns, strict=True):
        texts = (as_text(unguarded(as_written(cell)), _LONGEST_TEXT) for cell in cells)
        fields = {heading.text: text for heading, text in zip(table.headings, texts, strict=True) if text}
        try:
            frame = ExportedFrame.model_validate(fields)
        except ValidationError as error:
            remarks.skip("row", "with a cell that no export has", error.errors()[0]["loc"][0], line)
            continue
        if time:
            frames.append((time, frame))
        if frame.decision:
            remarks.skip("decision", "that can only be made on the photo", frame.decision, line)
    return frames


def add_frames(
    connection: sa.Connection, number: int, frames: Sequence[tuple[int, ExportedFrame]], remarks: Remarks
) -> list[int]:
    """Gives the times of those that were new."""
    stored = connection.execute(sa.select(*pictures.c["device", "key", "time", "file"])).all()
    known: set[Any] = {(row.device, row.key) for row in stored}
    known |= {(row.device, row.time, row.file) for row in stored}
    added = []
    for time, frame in frames:
        identity = frame_identity(frame.device, frame.file, f"{time} {frame.file}")
        names = {(frame.device, identity["key"]), (frame.device, time, identity["file"])}
        if names & known:
            remarks.skip("frame", "stored before", frame.file)
            continue
        known |= names
        fields = frame.model_dump() | {"reasons": [frame.reasons] if frame.reasons else []}
        rig_figures = {name: fields[name] for name in ("rig_label", "rig_brown_percent")}
        picture_id = add_frame(connection, number, time=time, **identity, **rig_figures)
        if frame.outcome:
            diagnosis = {name: value for name, value in fields.items() if name in diagnoses.c}
            connection.execute(diagnoses.insert().values(picture_id=picture_id, too_dark=False, **diagnosis))
        added.append(time)
    return added
