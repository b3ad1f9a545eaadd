"""How recording is going: what pages need to explain old data or missing photos."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from data_sources.clocks import MAX_DELAY, resolve
from data_sources.records import Stamp
from greenhouse.store import Store
from greenhouse.store.schema import notices, photo_retries, pictures, samples, sources
from greenhouse.store.statements import upsert
from greenhouse.times import from_seconds, optional_time

_POLLED = (
    sa.select(sources).where(sources.c.last_attempt.is_not(None)).order_by(sources.c.last_attempt.desc())
)


@dataclass(frozen=True)
class RigFigure:
    time: datetime
    value: float


@dataclass(frozen=True, kw_only=True)
class Health:
    # None if no recorder has ever run.
    last_attempt: datetime | None
    last_success: datetime | None
    # Each is a sentence with the cause and the remedy, or None if all is well.
    problem: str | None
    photo_problem: str | None
    clock_problem: str | None
    # By camera.
    next_photo_due: dict[str, datetime]
    undated_samples: int
    # The rig's own "water_percent" and "seconds_until_empty", which are often long out of date.
    rig_figures: dict[str, RigFigure]

    @property
    def warnings(self) -> list[str]:
        """Everything worth saying that does not stop the recording."""
        undated = (
            f"Reports set aside for having no usable time: {self.undated_samples:,}. Check the rig's clock."
        )
        notes = (
            self.photo_problem,
            self.clock_problem,
            undated if self.undated_samples else None,
        )
        return [note for note in notes if note]


def report(store: Store, source: str, **state: Any) -> None:
    """Sets these columns of the source's row."""
    with store.write() as connection:
        upsert(connection, sources, name=source, **state)


def problems_of(store: Store, source: str) -> tuple[str | None, str | None]:
    """Why the source could not be read at the last attempt, and why its photos could not."""
    with store.read() as connection:
        row = connection.execute(sources.select().where(sources.c.name == source)).first()
    return (row.problem or row.list_problem, row.photo_problem) if row else (None, None)


def source_health(store: Store) -> Health:
    """Of all the sources that are polled. Where there are several, a problem names its own."""
    with store.read() as connection:
        polled = connection.execute(_POLLED).all()
        failing = [source for source in polled if source.problem or source.list_problem]
        noticed = connection.execute(sa.select(notices).order_by(notices.c.time)).all()
        figures = {row.name: row for row in noticed if row.name != "next_photo"}
        undated = sa.select(sa.func.count()).select_from(samples).where(samples.c.time.is_(None))

        def said(problems: dict[str, str | None]) -> str | None:
            named = (
                f"{name}: {each}" if len(polled) > 1 else each for name, each in problems.items() if each
            )
            return " ".join(sorted(named)) or None

        return Health(
            last_attempt=optional_time(polled[0].last_attempt if polled else None),
            last_success=optional_time(
                max((s.last_success or 0 for s in failing or polled), default=0) or None
            ),
            problem=said({source.name: source.problem or source.list_problem for source in failing}),
            photo_problem=said({source.name: source.photo_problem for source in polled})
            or _missing_photos(connection, polled=bool(polled)),
            clock_problem=_clock_problem(connection),
            next_photo_due={
                row.device: from_seconds(row.time + int(row.value))
                for row in noticed
                if row.name == "next_photo"
            },
            undated_samples=connection.execute(undated).scalar_one(),
            rig_figures={name: RigFigure(from_seconds(row.time), row.value) for name, row in figures.items()},
        )


def forget_others(store: Store, names: Collection[str]) -> None:
    """A database that is no longer connected is no longer failing."""
    with store.write() as connection:
        connection.execute(sources.update().where(sources.c.name.not_in(names)).values(last_attempt=None))


def catching_up(store: Store) -> bool:
    """Whether any source has frames that are not yet stored."""
    with store.read() as connection:
        return any(connection.scalars(_POLLED.with_only_columns(sources.c.lists_behind)))


def _newest_frames(*columns: Any) -> Any:
    return sa.select(*columns).where(pictures.c.kind == "frame").order_by(pictures.c.time.desc())


def _missing_photos(connection: sa.Connection, *, polled: bool) -> str | None:
    retried = (photo_retries.c.picture_id == pictures.c.id) & (photo_retries.c.role == "photo")
    query = _newest_frames(pictures.c.photo, photo_retries.c.problem).outerjoin(photo_retries, retried)
    newest = connection.execute(query.limit(1)).first()
    if newest is None or newest.photo:
        return None
    if not polled:
        return "An export holds no photos; add them with `leafwatch import FILE --photos FOLDER`."
    return (
        f"The latest frame is missing and will be tried again. {newest.problem}" if newest.problem else None
    )


def _clock_problem(connection: sa.Connection) -> str | None:
    latest = connection.execute(
        sa.select(samples).order_by(samples.c.time.desc()).where(samples.c.time.is_not(None)).limit(1)
    ).first()
    if latest is None:
        return None
    moment = resolve(
        Stamp(latest.stamp, latest.arrived, latest.seen), ZoneInfo(latest.zone), latest.time + MAX_DELAY
    )
    if moment and not moment.corrected:
        return None
    return (
        f"The rig's clock does not keep {latest.zone} time, so readings are dated by their arrival; "
        "name the zone that it keeps in Settings, or with `leafwatch connect --rig-timezone ZONE`."
    )
