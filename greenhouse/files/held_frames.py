"""Adds the frames of an import, and removes them again."""

from typing import Any

import sqlalchemy as sa

from greenhouse.camera.rig_records import PHOTO_FOLDER, stamp_in
from greenhouse.store import schema
from greenhouse.store.import_schema import imported_frames
from greenhouse.store.review_schema import case_pictures, cases, decisions
from greenhouse.store.schema import photos, pictures


def frame_identity(device: str, file: str, otherwise: str) -> dict[str, str]:
    """A photo of the rig's is named as the recorder names it, so that the two never double a frame."""
    stamp = stamp_in(file)
    return {"device": device, "key": stamp or otherwise, "file": PHOTO_FOLDER + file if stamp else file}


def add_frame(connection: sa.Connection, number: int, **columns: Any) -> int:
    added = pictures.insert().values(kind="frame", **columns).returning(pictures.c.id)
    picture_id: int = connection.execute(added).scalar_one()
    connection.execute(imported_frames.insert().values(picture_id=picture_id, import_id=number))
    return picture_id


def withdraw_frames(connection: sa.Connection, number: int, *, had_figures: bool) -> tuple[int, int]:
    """How many were removed, and how many stay because they carry someone else's work."""
    own = imported_frames.c.import_id == number
    reviewed = sa.exists().where(
        case_pictures.c.picture_id == pictures.c.id, decisions.c.case_id == case_pictures.c.case_id
    )
    # A frame that came without the rig's figures has had any that it has from the rig.
    rig_figures = pictures.c["rig_label", "rig_brown_percent", "labelled_file"]
    completed = [] if had_figures else [figure.is_not(None) for figure in rig_figures]
    query = sa.select(pictures.c.id, sa.or_(reviewed, *completed).label("kept")).join(imported_frames)
    frames = connection.execute(query.where(own)).all()
    connection.execute(imported_frames.delete().where(own))
    going = [frame for frame in frames if not frame.kept]
    for frame in going:
        _unfile(connection, frame.id)
        for table in (schema.diagnoses, schema.observations, schema.photo_retries):
            connection.execute(table.delete().where(table.c.picture_id == frame.id))
        connection.execute(pictures.delete().where(pictures.c.id == frame.id))
    if going:
        roles = pictures.c["photo", "labelled_photo"]
        unused = (~sa.exists().where(role == photos.c.hash) for role in roles)
        connection.execute(photos.delete().where(*unused))
    return len(going), len(frames) - len(going)


def _unfile(connection: sa.Connection, picture_id: int) -> None:
    filed = case_pictures.c.picture_id == picture_id
    case_id = connection.scalar(sa.select(case_pictures.c.case_id).where(filed))
    if case_id is None:
        return
    # This loads the model's package, which an import of readings does without.
    from greenhouse.review.claims import refresh_case

    connection.execute(case_pictures.delete().where(filed))
    case = cases.c.id == case_id
    first_left = sa.select(sa.func.min(case_pictures.c.picture_id)).where(case_pictures.c.case_id == case_id)
    if heir := connection.scalar(first_left):
        connection.execute(
            cases.update().where(case, cases.c.reference_id == picture_id).values(reference_id=heir)
        )
        refresh_case(connection, case_id)
    else:
        connection.execute(cases.delete().where(case))
