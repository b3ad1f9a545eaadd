"""Carries what was taught here over to a release that ships another backbone."""

from greenhouse.store import Store
from greenhouse.store.schema import heads
from inference.backbone import shipped_model
from inference.heads import shipped_crops


def renew_heads(store: Store) -> None:
    """Trains users' crops again from their kept photos, and learns again from the decisions."""
    outdated = heads.c.active & (heads.c.model != shipped_model())
    with store.read() as connection:
        stale = connection.execute(
            heads.select().with_only_columns(heads.c.crop, heads.c.origin).where(outdated)
        ).all()
    for crop, origin in stale:
        # Slow to import, and needed only once after an upgrade.
        from greenhouse.crops import retrain_crop
        from greenhouse.learning import learn

        if crop not in shipped_crops():
            retrain_crop(store, crop)
        if origin == "learned":
            learn(store, crop)
        with store.write() as connection:
            connection.execute(heads.update().where(outdated, heads.c.crop == crop).values(active=False))
