"""Judges stored pictures again after the head or the threshold has changed, without running the graph."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from greenhouse.photos.heads import head_for, policy_for
from greenhouse.photos.pictures import load_observation
from greenhouse.review.claims import FACTS
from greenhouse.review.filing import file_picture, is_decided, renew_claims
from greenhouse.store import Store
from greenhouse.store.promises import finish, promise
from greenhouse.store.review_schema import case_pictures
from greenhouse.store.schema import diagnoses, observations, policies
from greenhouse.store.statements import upsert
from greenhouse.store.unpacking import unpacked
from inference import Observation, Policy, judge, measurable

# Short transactions leave room for the recorder and for uploads.
PAGE = 500
_VERDICT = ("outcome", "label", "confidence", "top", "reasons", "model", "lesion_percent")
_UNDECIDED = ~is_decided(diagnoses.c.picture_id)


def choose_policy(store: Store, crop: str, policy: Policy | None) -> int:
    """Saves the thresholds; None goes back to the head's own. Gives the number of pictures re-routed."""
    with store.write() as connection:
        if policy:
            upsert(connection, policies, crop=crop, **asdict(policy))
        else:
            connection.execute(policies.delete().where(policies.c.crop == crop))
        promise(connection, crop, "rejudge")
    return rejudge(store, crop)


def rejudge(store: Store, crop: str) -> int:
    """Gives the number of pictures whose outcome changed. Decided ones keep the answer that they had."""
    rerouted = _judge_again(store, crop)
    # Only once all are judged, or a sighting that is about to go could keep another out of the queue.
    filed = FACTS.where(case_pictures.c.case_id.is_not(None))
    for rows in _pages(store, crop, filed):
        with store.write() as connection:
            page = filed.where(diagnoses.c.picture_id.in_([row.id for row in rows]))
            renew_claims(connection, list(connection.execute(page.order_by(diagnoses.c.picture_id))))
    finish(store, crop, "rejudge")
    return rerouted


def _judge_again(store: Store, crop: str) -> int:
    head = head_for(store, crop)
    policy = policy_for(store, crop, head)
    observed = sa.select(
        diagnoses.c.picture_id.label("id"), *diagnoses.c["outcome", "measurable"], observations.c.data
    ).join(observations, observations.c.picture_id == diagnoses.c.picture_id)
    # Asked again, since a case may be decided between the reading and the writing.
    update = diagnoses.update().where(diagnoses.c.picture_id == sa.bindparam("id"), _UNDECIDED)
    rerouted = 0
    for rows in _pages(store, crop, observed):
        verdicts, newly_measurable = [], []
        for row in rows:
            observation = unpacked(Observation.from_bytes, row.data) or _seen_again(store, row.id)
            if observation and observation.model == head.model:
                diagnosis = judge(observation, head, policy)
                verdict = {name: value for name, value in asdict(diagnosis).items() if name in _VERDICT}
                counts = measurable(observation, diagnosis)
                verdicts.append(verdict | {"id": row.id, "measurable": counts})
                rerouted += diagnosis.outcome != row.outcome
                if counts and not row.measurable:
                    newly_measurable.append(row.id)
        if verdicts:
            with store.write() as connection:
                connection.execute(update, verdicts)
                for picture_id in newly_measurable:
                    file_picture(connection, picture_id)
    return rerouted


def _seen_again(store: Store, picture_id: int) -> Observation | None:
    return unpacked(Observation.from_bytes, load_observation(store, picture_id))


def _pages(store: Store, crop: str, query: Any) -> Iterator[Sequence[Any]]:
    """The query's rows for the crop's undecided pictures, each of which has the picture's `id`."""
    query = query.where(diagnoses.c.crop == crop, _UNDECIDED).order_by(diagnoses.c.picture_id).limit(PAGE)
    after = 0
    while True:
        with store.read() as connection:
            rows = connection.execute(query.where(diagnoses.c.picture_id > after)).all()
        if not rows:
            return
        yield rows
        after = rows[-1].id
