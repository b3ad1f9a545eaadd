"""The head and the thresholds that this greenhouse uses for each crop."""

import hashlib
import logging
import shlex
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

import sqlalchemy as sa

from greenhouse.errors import LeafwatchError
from greenhouse.store import Store
from greenhouse.store.fault_schema import troubles
from greenhouse.store.schema import heads, policies
from greenhouse.store.troubles import note_trouble
from greenhouse.store.unpacking import unpacked
from greenhouse.times import from_seconds, to_seconds, utc_now
from inference.backbone import shipped_model
from inference.heads import Head, UnknownCropError, shipped_crops, shipped_head
from inference.results import Policy

if TYPE_CHECKING:
    from training.evaluation.report import Report

Origin = Literal["trained", "learned"]

_USABLE = heads.c.model == sa.bindparam("shipped_model", callable_=shipped_model)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class StoredHead:
    id: int
    origin: Origin
    version: str
    created: datetime
    active: bool
    report: str


def known_crops(store: Store) -> list[str]:
    """Tomato first, then the others by name."""
    with store.read() as connection:
        own = connection.scalars(sa.select(heads.c.crop).where(heads.c.active, _USABLE))
        return sorted({*shipped_crops(), *own}, key=lambda crop: (crop != "tomato", crop))


def head_for(store: Store, crop: str) -> Head:
    """The one fitted here, or else the shipped one. `base_head` stands in for one that is damaged."""
    with store.read() as connection:
        in_use = sa.select(heads.c.id).where(heads.c.crop == crop, heads.c.active, _USABLE)
        head_id = connection.scalar(in_use)
    if head_id is None:
        return _shipped(store, crop)
    if head := intact_head(store, head_id):
        return head
    note_trouble(store, f"head {crop}", _damaged(crop))
    return base_head(store, crop)


def _damaged(crop: str) -> str:
    return (
        f"The {crop} model that was fitted here is damaged, so what it learned is not in use; "
        f"fit it again with `leafwatch learn --crop {shlex.quote(crop)}`."
    )


def _shipped(store: Store, crop: str) -> Head:
    if crop not in shipped_crops():
        raise UnknownCropError(
            f"There is no model for the crop {crop!r}; choose {', '.join(known_crops(store))}, "
            "or add it with `leafwatch train`."
        )
    return shipped_head(crop)


def base_head(store: Store, crop: str) -> Head:
    """The head before any learning: the one trained here last, or else the shipped one."""
    trained = _last_trained(store, crop)
    return load_head(store, trained.id, crop) if trained else _shipped(store, crop)


def report_for(store: Store, crop: str) -> "Report":
    """The evidence for `base_head`."""
    from training.evaluation.report import Report, shipped_report  # pydantic is slow to import

    trained = _last_trained(store, crop)
    return Report.model_validate_json(trained.report) if trained else shipped_report(crop)


def _last_trained(store: Store, crop: str) -> StoredHead | None:
    return next((head for head in stored_heads(store, crop) if head.origin == "trained"), None)


def load_head(store: Store, head_id: int, crop: str) -> Head:
    if head := intact_head(store, head_id):
        return head
    raise LeafwatchError(_damaged(crop))


@lru_cache(maxsize=8)
def intact_head(store: Store, head_id: int) -> Head | None:
    with store.read() as connection:
        row = connection.execute(sa.select(heads.c.crop, heads.c.data).where(heads.c.id == head_id)).one()
    head = unpacked(Head.from_bytes, row.data)
    if head is None:
        logger.warning("%s", _damaged(row.crop))
    return head


def policy_for(store: Store, crop: str, head: Head | None = None) -> Policy:
    """`head` saves looking up the one in use."""
    with store.read() as connection:
        row = connection.execute(policies.select().where(policies.c.crop == crop)).first()
    return Policy(row.threshold, row.healthy_threshold) if row else (head or head_for(store, crop)).policy


def stored_heads(store: Store, crop: str) -> list[StoredHead]:
    """Those that fit the shipped backbone, newest first."""
    columns = [column for column in heads.c if column.name != "data"]
    query = sa.select(*columns).where(heads.c.crop == crop, _USABLE).order_by(heads.c.id.desc())
    with store.read() as connection:
        return [
            StoredHead(row.id, row.origin, row.version, from_seconds(row.created), row.active, row.report)
            for row in connection.execute(query)
        ]


def adopt_head(connection: sa.Connection, head: Head, origin: Origin, report: str) -> None:
    """Keeps the head as a new version, and puts it to use."""
    version = f"{origin}-{hashlib.sha256(head.weights.tobytes()).hexdigest()[:6]}"
    added = heads.insert().values(
        crop=head.crop,
        origin=origin,
        version=version,
        model=head.model,
        created=to_seconds(utc_now()),
        active=False,
        report=report,
        data=replace(head, version=version).to_bytes(),
    )
    use_head(connection, head.crop, connection.execute(added.returning(heads.c.id)).scalar_one())


def use_head(connection: sa.Connection, crop: str, head_id: int | None) -> None:
    """None goes back to the shipped head."""
    chosen = sa.false() if head_id is None else heads.c.id == head_id
    connection.execute(heads.update().where(heads.c.crop == crop).values(active=chosen))
    connection.execute(troubles.delete().where(troubles.c.topic == f"head {crop}"))
