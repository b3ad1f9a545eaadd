"""Carries what was taught here through a new backbone, damage to the store, or an interruption."""

import sqlalchemy as sa

from greenhouse.store import Store
from greenhouse.store.promises import crops_waiting, finish, promise
from greenhouse.store.schema import heads


def renew_heads(store: Store) -> None:
    """Trains users' crops again from their kept photos, and learns again from the decisions."""
    with store.read() as connection:
        in_use = connection.execute(sa.select(*heads.c["id", "crop", "origin"]).where(heads.c.active)).all()
    # What follows is slow to import, and seldom needed.
    for head_id, crop, origin in in_use:
        _renew(store, head_id, crop, origin)
    for crop in crops_waiting(store, "learn"):
        from greenhouse.judging.learning import learn

        learn(store, crop)
        finish(store, crop, "learn")
    for crop in crops_waiting(store, "rejudge"):
        from greenhouse.judging.rejudging import rejudge

        rejudge(store, crop)


def _renew(store: Store, head_id: int, crop: str, origin: str) -> None:
    from greenhouse.photos.heads import intact_head, stored_heads, use_head
    from inference.heads import shipped_crops

    usable = stored_heads(store, crop)
    trained = next((head for head in usable if head.origin == "trained"), None)
    has_base = crop in shipped_crops() or (trained and intact_head(store, trained.id))
    if has_base and any(head.id == head_id for head in usable) and intact_head(store, head_id):
        return
    with store.write() as connection:
        if origin == "learned":
            promise(connection, crop, "learn")
        if has_base:
            use_head(connection, crop, trained.id if trained else None)
    if not has_base:
        from greenhouse.judging.own_crops import retrain_crop

        retrain_crop(store, crop)
