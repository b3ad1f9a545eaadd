"""Joins the camera's lists into frames, and keeps the rig's latest notices."""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from data_sources.clocks import MAX_AHEAD, resolve
from data_sources.layout import CameraList, NoticeList
from data_sources.paging import newest
from data_sources.reader import read_capture, read_notice
from data_sources.records import Verdict
from data_sources.source import Tree
from greenhouse.intake.samples import BATCH, Origin, Tally, record_key
from greenhouse.store import Store
from greenhouse.store.schema import diagnoses, notices, pictures
from greenhouse.store.statements import execute_many, insert

_FACTS = ("rig_brown_percent", "rig_label", "labelled_file")
_COLUMNS = ("kind", "device", "key", "time", "file", "source", "stamp", "arrived", *_FACTS)


def add_captures(
    connection: sa.Connection,
    records: Iterable[tuple[str, Any]],
    camera_list: CameraList,
    origin: Origin,
    now: int,
    tally: Tally,
) -> None:
    """Any one list is enough to make a frame. The others fill in what it lacks, whenever they come."""
    rows, verdicts = [], {}
    for push_key, record in records:
        capture = read_capture(push_key, record, camera_list, origin.layout, now)
        moment = resolve(capture.stamp, origin.zone_of(capture.device), now) if capture else None
        if capture is None or moment is None:
            tally.set_aside += 1
            continue
        tally.retimed += moment.corrected
        stamp = capture.stamp
        key = record_key(stamp, moment) or capture.photo
        if capture.verdict:
            verdicts[key] = capture.verdict
        facts = capture.rig_brown_percent, capture.rig_label, capture.labelled_photo
        rows.append(
            (
                "frame",
                capture.device,
                key,
                moment.time,
                capture.photo,
                origin.name,
                stamp.text,
                stamp.arrived,
                *facts,
            )
        )
    if not rows:
        return
    last_id = connection.scalar(sa.select(sa.func.max(pictures.c.id))) or 0
    statement = insert(connection, pictures)
    statement = statement.on_conflict_do_update(
        index_elements=["device", "key"],
        set_={fact: sa.func.coalesce(pictures.c[fact], statement.excluded[fact]) for fact in _FACTS},
    )
    execute_many(connection, statement, _COLUMNS, rows)
    tally.frames += connection.execute(sa.select(sa.func.count()).where(pictures.c.id > last_id)).scalar_one()
    _add_verdicts(connection, origin.layout.camera_of(camera_list), verdicts)


def _add_verdicts(connection: sa.Connection, camera: str, verdicts: dict[str, Verdict]) -> None:
    """The camera's own diagnosis stands in for ours, until the photo has been fetched and examined here."""
    keys = list(verdicts)
    for start in range(0, len(keys), BATCH):
        frames = sa.select(pictures.c.id, pictures.c.key).where(
            pictures.c.device == camera, pictures.c.key.in_(keys[start : start + BATCH])
        )
        rows = [
            {"picture_id": picture_id, "too_dark": False, **verdicts[key]._asdict()}
            for picture_id, key in connection.execute(frames)
        ]
        connection.execute(insert(connection, diagnoses).on_conflict_do_nothing(), rows)


def read_notices(store: Store, tree: Tree, origin: Origin, now: int) -> None:
    for notice_list in origin.layout.notice_lists:
        read_notice_list(store, tree, notice_list, origin, now)


def read_notice_list(store: Store, tree: Tree, notice_list: NoticeList, origin: Origin, now: int) -> None:
    for key, record in newest(tree, notice_list.path, now).items():
        notice = read_notice(key, record, notice_list)
        moment = resolve(notice.stamp, origin.zone_of(origin.layout.camera), now) if notice else None
        if notice and moment:
            figures = {"time": moment.time, "value": notice.value}
            with store.write() as connection:
                connection.execute(
                    insert(connection, notices)
                    .values(device=origin.layout.camera, name=notice.name, **figures)
                    .on_conflict_do_update(
                        index_elements=notices.primary_key,
                        set_=figures,
                        where=~notices.c.time.between(moment.time, now + MAX_AHEAD),
                    )
                )
