"""What each imported file brought."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "imports",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("time", sa.BigInteger, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, index=True),
        sa.Column("read_as", sa.Text),
        sa.Column("size", sa.BigInteger),
        sa.Column("options", sa.JSON),
        sa.Column("summary", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "imported_series",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("import_id", sa.Integer, sa.ForeignKey("imports.id"), nullable=False),
        sa.Column("device", sa.Text, nullable=False),
        sa.Column("sensor", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("interval_seconds", sa.Integer, nullable=False),
    )
    op.create_table(
        "imported_readings",
        sa.Column("series_id", sa.Integer, sa.ForeignKey("imported_series.id"), primary_key=True),
        sa.Column("time", sa.BigInteger, primary_key=True),
        sa.Column("value", sa.Double),
        sa.Column("fault", sa.Boolean, nullable=False),
        sa.Column("in_use", sa.Boolean, nullable=False),
        sa.Column("beside_sample", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "imported_samples",
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("import_id", sa.Integer, sa.ForeignKey("imports.id"), nullable=False),
    )
    op.create_table(
        "imported_frames",
        sa.Column("picture_id", sa.Integer, sa.ForeignKey("pictures.id"), primary_key=True),
        sa.Column("import_id", sa.Integer, sa.ForeignKey("imports.id"), nullable=False, index=True),
    )
