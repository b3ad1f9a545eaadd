"""The list of imports, and taking one back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from data_sources.source import SourceError
from data_sources.values import as_text
from greenhouse.alerting.records import recheck_soon
from greenhouse.errors import LeafwatchError
from greenhouse.files.held_frames import withdraw_frames
from greenhouse.files.held_samples import withdraw_samples
from greenhouse.intake.held_readings import held_series, withdraw
from greenhouse.store import Store
from greenhouse.store.care_schema import alert_checks, alerts
from greenhouse.store.import_schema import imported_frames, imported_series, imports
from greenhouse.store.schema import cursors, pictures, series
from greenhouse.times import from_seconds
from greenhouse.wording import count

Kind = Literal["table", "database", "photos"]
UNFINISHED = "Not finished: if it was stopped, import it again or undo it."


@dataclass(frozen=True)
class Import:
    number: int
    time: datetime
    name: str
    summary: str


def list_imports(store: Store) -> list[Import]:
    """Newest first."""
    with store.read() as connection:
        rows = connection.execute(imports.select().order_by(imports.c.id.desc()))
        return [Import(row.id, from_seconds(row.time), row.name, row.summary) for row in rows]


def open_import(connection: sa.Connection, kind: Kind, name: str, now: int, **identity: object) -> int:
    added = imports.insert().values(
        time=now, kind=kind, name=as_text(name) or "file", summary=UNFINISHED, **identity
    )
    number: int = connection.execute(added.returning(imports.c.id)).scalar_one()
    return number


def unfinished_import(store: Store, kind: Kind, name: str) -> int | None:
    """The one by this name that was cut short."""
    query = sa.select(imports.c.id).filter_by(kind=kind, name=as_text(name) or "file", summary=UNFINISHED)
    with store.read() as connection:
        number: int | None = connection.scalar(query)
    return number


def still_listed(connection: sa.Connection, number: int) -> None:
    """For between the transactions of a long import."""
    if not connection.scalar(sa.select(imports.c.id).where(imports.c.id == number)):
        raise SourceError("The import was undone or started again while it ran; see the list of imports.")


def sum_up(connection: sa.Connection, number: int, summary: str, **identity: object) -> None:
    connection.execute(imports.update().where(imports.c.id == number).values(summary=summary, **identity))
    recheck_soon(connection)


def undo_import(store: Store, number: int) -> str:
    """Says what was removed."""
    with store.write() as connection:
        if not connection.scalar(sa.select(sa.exists().where(imports.c.id == number))):
            raise LeafwatchError(f"There is no import {number}; it may have been undone already.")
        return take_back(connection, number)


def take_back(connection: sa.Connection, number: int) -> str:
    held = held_series(connection, imported_series.c.import_id == number)
    cameras = sa.select(pictures.c.device).join(imported_frames).where(imported_frames.c.import_id == number)
    touched = {each.device for each in held} | set(connection.scalars(cameras.distinct()))
    readings = sum(withdraw(connection, each) for each in held)
    this = imports.c.id == number
    kind = connection.execute(sa.select(imports.c.kind).where(this)).scalar_one()
    frames, kept = withdraw_frames(connection, number, had_figures=kind != "photos")
    if kind == "database":
        readings += withdraw_samples(connection, number)
    if kind == "database" or (kind == "table" and frames):
        # A rig may since have sent the same records, which left no trace. Reading it again brings them back.
        connection.execute(cursors.delete())
    connection.execute(imports.delete().where(this))
    for device in touched:
        _forget_lost_alerts(connection, device)
    recheck_soon(connection)
    removed = [count(size, noun) for size, noun in ((readings, "reading"), (frames, "frame")) if size]
    sentence = f"Removed {' and '.join(removed) or 'nothing'}."
    return (
        f"{sentence} Kept {count(kept, 'frame')} that a review or the rig has added to." if kept else sentence
    )


def _forget_lost_alerts(connection: sa.Connection, device: str) -> None:
    """Nothing would ever clear the alerts of a sensor or a device that is gone."""
    sensors = connection.scalars(sa.select(series.c.sensor).where(series.c.device == device)).all()
    own = alerts.c.device == device
    if sensors or connection.scalar(sa.select(sa.exists().where(pictures.c.device == device))):
        unmeasured = alerts.c.kind.in_(("too_low", "too_high", "flat_line")) & alerts.c.sensor.not_in(sensors)
        connection.execute(alerts.delete().where(own, unmeasured))
    else:
        connection.execute(alerts.delete().where(own))
        connection.execute(alert_checks.delete().where(alert_checks.c.device == device))
