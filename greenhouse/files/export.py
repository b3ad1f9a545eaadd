"""Everything stored, as plain rows in time order. A range runs from `start` up to but not including `end`."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from datetime import datetime, tzinfo
from heapq import merge
from itertools import chain
from typing import Any

import sqlalchemy as sa

from greenhouse.photos.decisions import Decision
from greenhouse.photos.pictures import PictureKind, each_picture
from greenhouse.store import Store
from greenhouse.store.schema import readings, series
from greenhouse.tabular import READING_COLUMNS
from greenhouse.times import to_seconds
from inference.results import Diagnosis

_DIAGNOSIS = [field.name for field in fields(Diagnosis)]
_DECISION = ["decision", "second_disease", "advice", "decided_by", "decided", "case"]
PICTURE_COLUMNS = {
    "frame": ["time", "device", *_DIAGNOSIS, "measurable", "rig_label", "rig_brown_percent", *_DECISION],
    "upload": ["time", *_DIAGNOSIS, "plant", "note", "drawn", *_DECISION],
}
_PICTURE_KINDS: dict[str, PictureKind] = {"frames": "frame", "uploads": "upload"}
# Of all sensors together, in memory at once.
READINGS_AT_ONCE = 20_000
SMALLEST_PAGE = 100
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
    first, stop = to_seconds(start) if start else 0, to_seconds(end) if end else 2**62
    with store.read() as connection:
        sensors = sorted(connection.execute(sa.select(*series.c["device", "sensor", "kind", "id"])).all())
        size = max(SMALLEST_PAGE, READINGS_AT_ONCE // (len(sensors) or 1))
        # Each series is stored in order of time, so merging them spares the database a sort of everything.
        pages = (
            _pages(connection, sensor[3], rank, first, stop, size) for rank, sensor in enumerate(sensors)
        )
        latest, local = None, ""
        for time, rank, value in merge(*map(chain.from_iterable, pages)):
            if time != latest:
                latest, local = time, datetime.fromtimestamp(time, zone).isoformat()
            device, sensor, kind, _ = sensors[rank]
            shown = int(value) if kind == "relay" and value is not None else value
            yield {"time": local, "device": device, "sensor": sensor, "value": shown}


def _pages(
    connection: sa.Connection, series_id: int, rank: int, first: int, stop: int, size: int
) -> Iterator[list[tuple[int, int, float | None]]]:
    query = sa.select(readings.c.time, readings.c.value).order_by(readings.c.time).limit(size)
    query = query.where(
        readings.c.series_id == series_id, readings.c.time >= sa.bindparam("first"), readings.c.time < stop
    )
    while page := [(time, rank, value) for time, value in connection.execute(query, {"first": first})]:
        yield page
        first = page[-1][0] + 1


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
