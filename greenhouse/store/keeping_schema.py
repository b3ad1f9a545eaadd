"""The table of daily backups. Every change here needs a migration."""

import sqlalchemy as sa

from greenhouse.store.schema import metadata

# The files that this installation wrote, which are the only ones that it may delete.
daily_backups = sa.Table(
    "daily_backups",
    metadata,
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("time", sa.BigInteger, nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("on_other_disk", sa.Boolean, nullable=False),
)
