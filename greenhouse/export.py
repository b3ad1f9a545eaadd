"""Everything stored, as plain rows in time order. A range runs from `start` up to but not including `end`."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from datetime import datetime, tzinfo
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from greenhouse.pictures import PictureKind, each_picture
from greenhouse.review.records import Decision
from greenhouse.store import Store
from greenhouse.store.schema import readings, series
from greenhouse.times import to_seconds
from inference.results import Diagnosis

_DIAGNOSIS = [field.name for field in fields(Diagnosis)]
_DECISION = ["decision", "second_disease", "advice", "decided_by", "decided", "case"]
READING_COLUMNS = ["time", "device", "sensor", "value"]
PICTURE_COLUMNS = {
    "frame": ["time", "device", *_DIAGNOSIS, "measurable", "rig_label", "rig_brown_percent", *_DECISION],
    "upload": ["time", *_DIAGNOSIS, "plant", "note", "drawn", *_DECISION],
}
_PICTURE_KINDS: dict[str, PictureKind] = {"frames": "frame", "uploads": "upload"}
TABLES = ("readings", *_PICTURE_KINDS)


def export_table(
    store: Store, table: str, zone: tzinfo, start: datetime | None, end: datetime | None
) -> tuple[list[str], Iterator[dict[str, Any]]]:
    """The columns and the rows of one of TABLES."""
    if kind := _PICTURE_KINDS.get(table):
        return PICTURE_COLUMNS[kind], picture_rows(store, kind, zone, start, end)
    return READING_COLUMNS, reading_rows(store, zone, start, end)


def reading_rows(
    store: Store, zone: tzinfo, start: datetime | None = None, end: datetime | None = None
) -> Iterator[dict[str, Any]]:
    """A fault has the value None, and a relay 0 or 1."""
    query = (
        sa.select(readings.c.time, series.c.device, series.c.sensor, series.c.kind, readings.c.value)
        .join_from(series, readings)
        .order_by(readings.c.time, series.c.device, series.c.sensor)
    )
    if start:
        query = query.where(readings.c.time >= to_seconds(start))
    if end:
        query = query.where(readings.c.time < to_seconds(end))

    @lru_cache(maxsize=1)
    def local(time: int) -> str:
        return datetime.fromtimestamp(time, zone).isoformat()

    with store.read() as connection:
        for time, device, sensor, kind, value in connection.execute(query.execution_options(yield_per=5000)):
            shown = int(value) if kind == "relay" and value is not None else value
            yield {"time": local(time), "device": device, "sensor": sensor, "value": shown}


def picture_rows(
    store: Store, kind: PictureKind, zone: tzinfo, start: datetime | None = None, end: datetime | None = None
) -> Iterator[dict[str, Any]]:
    """A frame whose photo was never fetched has the rig's figures and none of ours."""
    for picture in each_picture(store, kind, start, end):
        known = vars(picture) | {"time": picture.time.astimezone(zone).isoformat()}
        known |= asdict(picture.diagnosis) if picture.diagnosis else {"measurable": None}
        known |= {"case": picture.case_id} | decision_fields(picture.decision, zone)
        yield {column: known.get(column) for column in PICTURE_COLUMNS[kind]}


def decision_fields(decision: Decision | None, zone: tzinfo) -> dict[str, Any]:
    """`decision` is the class, or else `unusable`, `another_photo` or `lab`."""
    if decision is None:
        return {"decision": None}
    return {
        "decision": decision.finding.label or decision.finding.kind,
        "second_disease": decision.finding.second_label,
        "advice": decision.finding.advice,
        "decided_by": decision.who,
        "decided": decision.time.astimezone(zone).isoformat(),
    }
