"""Empties the spool into Firebase."""

from data_sources.firebase_writer import FirebaseWriter
from data_sources.source import SourceError
from greenhouse.camera.rig_records import LABELLED_LIST, PHOTO_FOLDER, labelled_record
from greenhouse.camera.spool import Spool


def deliver(spool: Spool, writer: FirebaseWriter) -> str | None:
    """Gives the reason why something still waits, if it does. Figures go even where photos cannot."""
    photo_problem = None
    # Oldest first: a reader follows each list by key, and would never see a record put in behind it.
    for key in spool.waiting():
        with_photos = photo_problem is None
        shot = spool.load(key, with_photos=with_photos)
        if shot is None:
            continue
        records = shot.records
        if shot.photos and writer.bucket:
            try:
                for name, jpeg in shot.photos.items():
                    writer.upload(PHOTO_FOLDER + name, jpeg)
            except SourceError as error:
                photo_problem, with_photos = str(error), False
            else:
                records[LABELLED_LIST] = labelled_record(shot.stamp, shot.marked_name, writer.bucket)
        if records:
            try:
                writer.write({f"{path}/{key}": record for path, record in records.items()})
            except SourceError as error:
                return str(error)
        spool.sent(key, with_photos=with_photos)
    return photo_problem
