"""Crops that a user adds."""

from pathlib import Path

from greenhouse.errors import LeafwatchError
from greenhouse.judging.rejudging import rejudge
from greenhouse.photos.heads import adopt_head
from greenhouse.store import Store
from greenhouse.store.promises import promise
from greenhouse.store.schema import crop_examples, policies
from greenhouse.store.statements import insert_new
from inference.heads import shipped_crops
from training.corpus import Example
from training.folders import read_class_folders
from training.own_crop import TrainedCrop, train_crop

MAX_NAME = 40


class CropNameError(LeafwatchError):
    pass


def add_crop(store: Store, folder: Path, name: str) -> TrainedCrop:
    """Learns a crop from one subfolder of photos for each class. Training a name again replaces its model."""
    crop = name.strip().lower()
    if not crop or len(crop) > MAX_NAME or not crop.isprintable():
        raise CropNameError(f"A crop's name needs 1 to {MAX_NAME} printable characters; choose another.")
    if crop in shipped_crops():
        raise CropNameError(
            f"Leafwatch already has a {crop} model; give yours another name, such as 'my {crop}', "
            "or improve that one with `leafwatch learn`."
        )
    trained = train_crop(read_class_folders(folder, crop), crop)
    _keep(store, trained)
    return trained


def retrain_crop(store: Store, crop: str) -> None:
    """Fits a user's crop to this release's backbone, from the photos that were kept."""
    with store.read() as connection:
        rows = connection.execute(crop_examples.select().where(crop_examples.c.crop == crop))
        jpegs = {Example(path=Path(r.file), crop=crop, label=r.label, group=r.file): r.jpeg for r in rows}
    _keep(store, train_crop(list(jpegs), crop, jpegs.__getitem__))


def _keep(store: Store, trained: TrainedCrop) -> None:
    crop = trained.head.crop
    rows = [(crop, str(number), each.example.label, each.jpeg) for number, each in enumerate(trained.kept)]
    with store.write() as connection:
        connection.execute(crop_examples.delete().where(crop_examples.c.crop == crop))
        connection.execute(policies.delete().where(policies.c.crop == crop))
        insert_new(connection, crop_examples, rows)
        adopt_head(connection, trained.head, "trained", trained.report.model_dump_json())
        promise(connection, crop, "rejudge")
    rejudge(store, crop)
