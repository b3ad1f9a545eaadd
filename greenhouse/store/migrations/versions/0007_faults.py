"""Troubles to show, and work to finish after an interruption."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "troubles",
        sa.Column("topic", sa.Text, primary_key=True),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("time", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "chores",
        sa.Column("crop", sa.Text, primary_key=True),
        sa.Column("chore", sa.Text, primary_key=True),
    )
    # Until now a dry leaf, which the plant gate does not know, was kept out of trends.
    op.execute(
        "INSERT INTO chores (crop, chore) SELECT DISTINCT crop, 'rejudge' "
        "FROM diagnoses JOIN observations USING (picture_id) WHERE NOT measurable"
    )
