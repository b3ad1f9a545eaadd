"""Troubles to show, and work to finish after an interruption."""

import sqlalchemy as sa

from greenhouse.store.schema import metadata

troubles = sa.Table(
    "troubles",
    metadata,
    sa.Column("topic", sa.Text, primary_key=True),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("time", sa.BigInteger, nullable=False),
)

# Work of several transactions that has been promised and not finished.
chores = sa.Table(
    "chores",
    metadata,
    sa.Column("crop", sa.Text, primary_key=True),
    sa.Column("chore", sa.Text, primary_key=True),
)
