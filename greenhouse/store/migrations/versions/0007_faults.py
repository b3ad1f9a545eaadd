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
