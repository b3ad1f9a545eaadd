"""Takes in a CSV file or a workbook. The same file read another way replaces itself."""

import hashlib
from collections.abc import Sequence
from operator import eq
from typing import Any, NamedTuple

import sqlalchemy as sa

from data_sources.source import SourceError
from data_sources.tables.choices import Choices
from data_sources.tables.remarks import Remarks, quoted
from data_sources.tables.table import NAMES_LISTED, read_table
from data_sources.tables.time_columns import row_times
from greenhouse.config.settings import Settings
from greenhouse.files.file_series import FileSeries
from greenhouse.files.frame_tables import ExportedFrame, add_frames, holds_frames, read_frames
from greenhouse.files.ledger import open_import, still_listed, sum_up, take_back
from greenhouse.files.receipts import NOTHING_NEW, Receipt, span
from greenhouse.files.table_readings import read_series
from greenhouse.files.versions import digest_of, earlier_versions, options_of, with_earlier_choices
from greenhouse.intake.held_readings import hold, stored_points
from greenhouse.readings.rollups import Points
from greenhouse.store import Store
from greenhouse.store.import_schema import imported_series, imports
from greenhouse.wording import count, first_few


class _Use(NamedTuple):
    """What became of some of a file's readings."""

    added: int
    faults: int
    repeated: int
    overruled: int


def import_table(
    store: Store, name: str, content: bytes, choices: Choices, settings: Settings, now: int
) -> Receipt:
    """Raises SourceError for a file that cannot be used."""
    remarks = Remarks()
    table = read_table(content, choices, remarks)
    versions = earlier_versions(store, content, table.sheet)
    if versions:
        choices = with_earlier_choices(choices, versions[-1].options)
    options = options_of(choices, settings)
    series: list[FileSeries] = []
    frames: list[tuple[int, ExportedFrame]] = []
    if holds_frames(table):
        times = row_times(table, [None] * len(table.lines), choices, settings.zone, now, remarks)
        frames = read_frames(table, times, remarks)
    else:
        series = read_series(table, choices, settings, now, remarks)
    if not series and not frames:
        causes = remarks.skips or ["It needs a column of numbers beside its times."]
        raise SourceError(" ".join(["The file has no readings that can be used.", *causes]))

    digest = digest_of(content, table.sheet)
    del table
    meaning = hashlib.sha256(repr(frames).encode())
    for each in series:
        meaning.update(each.fingerprint())
    with store.write() as connection:
        for earlier in connection.execute(imports.select().where(imports.c.digest == digest)).all():
            if earlier.read_as == meaning.hexdigest():
                return Receipt(None, f"{NOTHING_NEW} This file is import {earlier.id}.", Remarks())
            take_back(connection, earlier.id)
            why = "read the same file another way" if earlier.read_as else "was not finished"
            remarks.note(f"This replaces import {earlier.id}, which {why}.")
        for shorter in versions:
            if shorter.digest != digest and (shorter.options != options or not shorter.read_as):
                take_back(connection, shorter.id)
                remarks.note(f"This replaces import {shorter.id}, which read this file's start another way.")
        if series and (uses := _uses_if_all_stored(connection, series)):
            _note_stored(_total(uses), remarks)
            return Receipt(None, NOTHING_NEW, remarks)
        with connection.begin_nested() as attempt:
            number = open_import(
                connection, "table", name, now, options=options, digest=digest, size=len(content)
            )
            added = add_frames(connection, number, frames, remarks) if frames else []
            if frames and not added:
                attempt.rollback()
                return Receipt(None, NOTHING_NEW, remarks)
    if series:
        summary = _add_readings(store, number, series, settings, remarks)
    else:
        summary = f"Added {count(len(added), 'frame')}, {span(added, settings.zone)}."
    with store.write() as connection:
        still_listed(connection, number)
        sum_up(connection, number, summary, read_as=meaning.hexdigest())
    return Receipt(number, summary, remarks)


def _uses_if_all_stored(connection: sa.Connection, series: Sequence[FileSeries]) -> list[_Use]:
    """Nothing, as soon as a reading is new."""
    uses = []
    for each in series:
        for points, _ in each.parts():
            stored = stored_points(connection, each.device, each.sensor.key, min(points), max(points))
            uses.append(_use(points, {time: stored[time] for time in stored.keys() & points.keys()}))
            if uses[-1].added:
                return []
    return uses


def _add_readings(
    store: Store, number: int, series: Sequence[FileSeries], settings: Settings, remarks: Remarks
) -> str:
    """A part at a time, so that the recorder gets its turns."""
    uses = []
    for each in series:
        held, interval = None, each.interval()
        for points, written in each.parts():
            with store.write() as connection:
                still_listed(connection, number)
                held = held or _list_series(connection, number, each, interval)
                uses.append(_use(points, hold(connection, held, points, written)))
    total = _total(uses)
    _note_stored(total, remarks)
    sensors = _listed([each.sensor.name for each in series])
    devices = _listed([quoted(settings.device(each.device).name or each.device) for each in series])
    with_faults = f" ({count(total.faults, 'sensor fault')})" if total.faults else ""
    when = span([each.times[end] for each in series for end in (0, -1)], settings.zone)
    return f"Added {count(total.added, 'reading')}{with_faults} to {devices}, {when}. Sensors: {sensors}."


def _list_series(connection: sa.Connection, number: int, series: FileSeries, interval: int) -> Any:
    sensor = {"device": series.device, "sensor": series.sensor.key, "kind": series.sensor.kind}
    added = imported_series.insert().values(import_id=number, interval_seconds=interval, **sensor)
    return connection.execute(added.returning(imported_series)).one()


def _use(points: Points, taken: Points) -> _Use:
    unused = list(map(points.get, taken))
    repeated = sum(map(eq, unused, taken.values()))
    faults = list(points.values()).count(None) - unused.count(None)
    return _Use(len(points) - len(taken), faults, repeated, len(taken) - repeated)


def _total(uses: Sequence[_Use]) -> _Use:
    return _Use(*map(sum, zip(*uses, strict=True)))


def _note_stored(total: _Use, remarks: Remarks) -> None:
    if total.repeated:
        remarks.note(f"Stored before: {count(total.repeated, 'reading')}.")
    if total.overruled:
        remarks.note(
            f"Left out {count(total.overruled, 'reading')} where another value is stored for the same "
            "moment; name another device for this file, or undo the earlier import."
        )


def _listed(names: list[str]) -> str:
    return first_few(list(dict.fromkeys(names)), NAMES_LISTED)
