"""Takes in a CSV file or a workbook, all or nothing. The same file read another way replaces itself."""

import hashlib
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

import sqlalchemy as sa

from data_sources.source import SourceError
from data_sources.tables.choices import Choices
from data_sources.tables.remarks import Remarks, quoted
from data_sources.tables.table import read_table
from data_sources.tables.time_columns import row_times
from greenhouse.files.frame_tables import ExportedFrame, add_frames, holds_frames, read_frames
from greenhouse.files.held_readings import count_use, held_series, put_to_use
from greenhouse.files.ledger import open_import, sum_up, take_back
from greenhouse.files.receipts import NOTHING_NEW, Receipt, span
from greenhouse.files.table_readings import FileSeries, read_series
from greenhouse.files.versions import digest_of, earlier_versions, options_of, with_earlier_choices
from greenhouse.settings import Settings
from greenhouse.store import Store
from greenhouse.store.import_schema import imported_readings, imported_series, imports
from greenhouse.store.statements import insert_new
from greenhouse.times import DAY, HOUR, MINUTE
from greenhouse.wording import count, first_few

BATCH = 50_000
NAMES_LISTED = 15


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
    meaning = hashlib.sha256(repr(frames).encode())
    for each in series:
        meaning.update(repr((each.device, each.sensor.key, each.values)).encode())
    with store.write() as connection:
        for earlier in connection.execute(imports.select().where(imports.c.digest == digest)).all():
            if earlier.read_as == meaning.hexdigest():
                return Receipt(None, f"{NOTHING_NEW} This file is import {earlier.id}.", Remarks())
            take_back(connection, earlier.id)
            remarks.note(f"This replaces import {earlier.id}, which read the same file another way.")
        for shorter in versions:
            if shorter.digest != digest and shorter.options != options:
                take_back(connection, shorter.id)
                remarks.note(f"This replaces import {shorter.id}, which read this file's start another way.")
        with connection.begin_nested() as attempt:
            identity = {"digest": digest, "read_as": meaning.hexdigest(), "size": len(content)}
            number = open_import(connection, "table", name, now, options=options, **identity)
            summary = None
            if series:
                summary = _add_readings(connection, number, series, settings, remarks)
            elif added := add_frames(connection, number, frames, remarks):
                summary = f"Added {count(len(added), 'frame')}, {span(added, settings.zone)}."
            if not summary:
                attempt.rollback()
                return Receipt(None, NOTHING_NEW, remarks)
            sum_up(connection, number, summary)
    return Receipt(number, summary, remarks)


def _add_readings(
    connection: sa.Connection, number: int, series: Sequence[FileSeries], settings: Settings, remarks: Remarks
) -> str | None:
    for each in series:
        _hold(connection, number, each)
    uses = []
    for held in held_series(connection, imported_series.c.import_id == number):
        put_to_use(connection, held)
        uses.append(count_use(connection, held))
    added, faults, overruled = map(sum, zip(*uses, strict=True))
    if repeated := sum(len(each.values) for each in series) - added - overruled:
        remarks.note(f"Stored before: {count(repeated, 'reading')}.")
    if overruled:
        remarks.note(
            f"Left out {count(overruled, 'reading')} where another value is stored for the same moment; "
            "name another device for this file, or undo the earlier import."
        )
    if not added:
        return None
    sensors = _listed([each.sensor.name for each in series])
    devices = _listed([quoted(settings.device(each.device).name or each.device) for each in series])
    ends = [end(each.values) for each in series for end in (min, max)]
    with_faults = f" ({count(faults, 'sensor fault')})" if faults else ""
    when = span(ends, settings.zone)
    return f"Added {count(added, 'reading')}{with_faults} to {devices}, {when}. Sensors: {sensors}."


def _hold(connection: sa.Connection, number: int, series: FileSeries) -> None:
    times = sorted(series.values)
    usual_gap = median_low([later - earlier for earlier, later in pairwise(times)] or [HOUR])
    added = imported_series.insert().values(
        import_id=number,
        device=series.device,
        sensor=series.sensor.key,
        kind=series.sensor.kind,
        interval_seconds=min(max(usual_gap, MINUTE), DAY),
    )
    series_id = connection.execute(added.returning(imported_series.c.id)).scalar_one()
    for start in range(0, len(times), BATCH):
        rows = [
            (series_id, time, value, value is None or not series.sensor.accepts(value), False, False)
            for time in times[start : start + BATCH]
            for value in [series.values[time]]
        ]
        insert_new(connection, imported_readings, rows)


def _listed(names: list[str]) -> str:
    return first_few(list(dict.fromkeys(names)), NAMES_LISTED)
