"""Daily backups, and thinned frames."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "daily_backups",
        sa.Column("path", sa.Text, primary_key=True),
        sa.Column("time", sa.BigInteger, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("on_other_disk", sa.Boolean, nullable=False),
    )
    op.add_column("pictures", sa.Column("thinned", sa.Boolean, nullable=False, server_default=sa.false()))
    for role in ("photo", "labelled_photo"):
        held = sa.text(f"{role} IS NOT NULL")
        op.create_index(f"ix_pictures_{role}", "pictures", [role], sqlite_where=held, postgresql_where=held)
