"""Judges stored pictures again after the head or the threshold has changed, without running the graph."""

from dataclasses import asdict

import sqlalchemy as sa

from greenhouse.models import head_for, policy_for
from greenhouse.store import Store
from greenhouse.store.schema import diagnoses, observations, policies
from greenhouse.store.statements import upsert
from inference import Observation, Policy, judge

# Short transactions leave room for the recorder and for uploads.
PAGE = 500
_VERDICT = ("outcome", "label", "confidence", "top", "reasons", "model")


def choose_policy(store: Store, crop: str, policy: Policy | None) -> int:
    """Saves the thresholds; None goes back to the head's own. Gives the number of pictures re-routed."""
    with store.write() as connection:
        if policy:
            upsert(connection, policies, crop=crop, **asdict(policy))
        else:
            connection.execute(policies.delete().where(policies.c.crop == crop))
    return rejudge(store, crop)


def rejudge(store: Store, crop: str) -> int:
    """Gives the number of pictures whose outcome changed."""
    head, policy = head_for(store, crop), policy_for(store, crop)
    page = (
        sa.select(diagnoses.c.picture_id, diagnoses.c.outcome, observations.c.data)
        .join(observations, observations.c.picture_id == diagnoses.c.picture_id)
        .where(diagnoses.c.crop == crop, diagnoses.c.picture_id > sa.bindparam("after"))
        .order_by(diagnoses.c.picture_id)
        .limit(PAGE)
    )
    after = rerouted = 0
    while True:
        with store.read() as connection:
            rows = connection.execute(page, {"after": after}).all()
        if not rows:
            return rerouted
        after = rows[-1].picture_id
        verdicts = []
        for row in rows:
            observation = Observation.from_bytes(row.data)
            if observation.model == head.model:
                verdict = asdict(judge(observation, head, policy))
                verdicts.append({"id": row.picture_id} | {name: verdict[name] for name in _VERDICT})
                rerouted += verdict["outcome"] != row.outcome
        if verdicts:
            with store.write() as connection:
                connection.execute(
                    diagnoses.update().where(diagnoses.c.picture_id == sa.bindparam("id")), verdicts
                )
