"""Indexes that find one camera's frames."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for last in ("id", "time"):
        op.create_index(f"ix_pictures_kind_device_{last}", "pictures", ["kind", "device", last])
    for role in ("photo", "labelled_photo"):
        held = sa.text(f"{role} IS NOT NULL")
        op.create_index(
            f"ix_pictures_device_with_{role}",
            "pictures",
            ["kind", "device", "time"],
            sqlite_where=held,
            postgresql_where=held,
        )
