"""What each imported file brought, so that it can be taken back. Every change here needs a migration."""

import sqlalchemy as sa

from greenhouse.store.schema import metadata

imports = sa.Table(
    "imports",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("time", sa.BigInteger, nullable=False),
    # table, database or photos.
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    # Of a table's content, and of what that was taken to mean.
    sa.Column("digest", sa.Text, index=True),
    sa.Column("read_as", sa.Text),
    # A table's length in bytes and its options, to know it again when it has grown.
    sa.Column("size", sa.BigInteger),
    sa.Column("options", sa.JSON),
    sa.Column("summary", sa.Text, nullable=False),
    # People undo by number, so a number must never come round again.
    sqlite_autoincrement=True,
)

# One sensor of one device in one file.
imported_series = sa.Table(
    "imported_series",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("import_id", sa.Integer, sa.ForeignKey("imports.id"), nullable=False),
    sa.Column("device", sa.Text, nullable=False),
    sa.Column("sensor", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("interval_seconds", sa.Integer, nullable=False),
)

# All that a file held, even where another source had the same moment first.
imported_readings = sa.Table(
    "imported_readings",
    metadata,
    sa.Column("series_id", sa.Integer, sa.ForeignKey("imported_series.id"), primary_key=True),
    sa.Column("time", sa.BigInteger, primary_key=True),
    sa.Column("value", sa.Double),
    sa.Column("fault", sa.Boolean, nullable=False),
    # Whether the row of `readings` for this moment came from here.
    sa.Column("in_use", sa.Boolean, nullable=False),
    # Whether the device had by then reported at this moment itself, without this sensor.
    sa.Column("beside_sample", sa.Boolean, nullable=False),
    sqlite_with_rowid=False,
)

# Not by device, which a corrected mapping may change.
imported_samples = sa.Table(
    "imported_samples",
    metadata,
    sa.Column("source", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("import_id", sa.Integer, sa.ForeignKey("imports.id"), nullable=False),
)

imported_frames = sa.Table(
    "imported_frames",
    metadata,
    sa.Column("picture_id", sa.Integer, sa.ForeignKey("pictures.id"), primary_key=True),
    sa.Column("import_id", sa.Integer, sa.ForeignKey("imports.id"), nullable=False, index=True),
)
