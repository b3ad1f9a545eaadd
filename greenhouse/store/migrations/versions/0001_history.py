"""Readings, frames, uploads and the state of recording."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "cursors",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("source", "path", name=op.f("pk_cursors")),
    )
    op.create_table(
        "devices",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("interval_seconds", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_devices")),
        sa.UniqueConstraint("key", name=op.f("uq_devices_key")),
    )
    op.create_table(
        "notices",
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=False),
        sa.Column("value", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("device", "name", name=op.f("pk_notices")),
    )
    op.create_table(
        "photos",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("jpeg", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_photos")),
    )
    op.create_table(
        "samples",
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("stamp", sa.Text(), nullable=True),
        sa.Column("arrived", sa.BigInteger(), nullable=True),
        sa.Column("seen", sa.BigInteger(), nullable=True),
        sa.Column("zone", sa.Text(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=True),
        sa.Column("fields", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("device", "key", name=op.f("pk_samples")),
    )
    op.create_index(op.f("ix_samples_device_time"), "samples", ["device", "time"], unique=False)
    op.create_index(op.f("ix_samples_time"), "samples", ["time"], unique=False)
    op.create_table(
        "sources",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("last_attempt", sa.BigInteger(), nullable=True),
        sa.Column("last_success", sa.BigInteger(), nullable=True),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("list_problem", sa.Text(), nullable=True),
        sa.Column("photo_problem", sa.Text(), nullable=True),
        sa.Column("read_as", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_sources")),
    )
    op.create_table(
        "pictures",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=True),
        sa.Column("stamp", sa.Text(), nullable=True),
        sa.Column("arrived", sa.BigInteger(), nullable=True),
        sa.Column("rig_brown_percent", sa.Double(), nullable=True),
        sa.Column("rig_label", sa.Text(), nullable=True),
        sa.Column("labelled_file", sa.Text(), nullable=True),
        sa.Column("photo", sa.Text(), nullable=True),
        sa.Column("labelled_photo", sa.Text(), nullable=True),
        sa.Column("plant", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("drawn", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["labelled_photo"], ["photos.hash"], name=op.f("fk_pictures_labelled_photo")),
        sa.ForeignKeyConstraint(["photo"], ["photos.hash"], name=op.f("fk_pictures_photo")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_pictures")),
        sa.UniqueConstraint("device", "key", name=op.f("uq_pictures_device_key")),
    )
    op.create_index(op.f("ix_pictures_kind_time"), "pictures", ["kind", "time"], unique=False)
    op.create_index(
        "ix_pictures_with_labelled_photo",
        "pictures",
        ["kind", "time"],
        unique=False,
        sqlite_where=sa.text("labelled_photo IS NOT NULL"),
        postgresql_where=sa.text("labelled_photo IS NOT NULL"),
    )
    op.create_index(
        "ix_pictures_with_photo",
        "pictures",
        ["kind", "time"],
        unique=False,
        sqlite_where=sa.text("photo IS NOT NULL"),
        postgresql_where=sa.text("photo IS NOT NULL"),
    )
    op.create_table(
        "series",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("sensor", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("first_time", sa.BigInteger(), nullable=True),
        sa.Column("last_time", sa.BigInteger(), nullable=True),
        sa.Column("good_time", sa.BigInteger(), nullable=True),
        sa.Column("good_value", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["device"], ["devices.key"], name=op.f("fk_series_device")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_series")),
        sa.UniqueConstraint("device", "sensor", name=op.f("uq_series_device_sensor")),
    )
    op.create_table(
        "diagnoses",
        sa.Column("picture_id", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("crop", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("confidence", sa.Double(), nullable=True),
        sa.Column("top", sa.JSON(), nullable=True),
        sa.Column("lesion_percent", sa.Double(), nullable=True),
        sa.Column("brown_percent", sa.Double(), nullable=True),
        sa.Column("reasons", sa.JSON(), nullable=False),
        sa.Column("model", sa.Text(), nullable=True),
        sa.Column("measurable", sa.Boolean(), nullable=False),
        sa.Column("too_dark", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["picture_id"], ["pictures.id"], name=op.f("fk_diagnoses_picture_id")),
        sa.PrimaryKeyConstraint("picture_id", name=op.f("pk_diagnoses")),
    )
    op.create_index(op.f("ix_diagnoses_outcome"), "diagnoses", ["outcome"], unique=False)
    op.create_table(
        "observations",
        sa.Column("picture_id", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["picture_id"], ["pictures.id"], name=op.f("fk_observations_picture_id")),
        sa.PrimaryKeyConstraint("picture_id", name=op.f("pk_observations")),
    )
    op.create_table(
        "photo_retries",
        sa.Column("picture_id", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due", sa.BigInteger(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["picture_id"], ["pictures.id"], name=op.f("fk_photo_retries_picture_id")),
        sa.PrimaryKeyConstraint("picture_id", "role", name=op.f("pk_photo_retries")),
    )
    op.create_table(
        "readings",
        sa.Column("series_id", sa.Integer(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=False),
        sa.Column("value", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["series_id"], ["series.id"], name=op.f("fk_readings_series_id")),
        sa.PrimaryKeyConstraint("series_id", "time", name=op.f("pk_readings")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "rollups",
        sa.Column("series_id", sa.Integer(), nullable=False),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("first_time", sa.BigInteger(), nullable=False),
        sa.Column("last_time", sa.BigInteger(), nullable=False),
        sa.Column("low", sa.Double(), nullable=False),
        sa.Column("low_time", sa.BigInteger(), nullable=False),
        sa.Column("high", sa.Double(), nullable=False),
        sa.Column("high_time", sa.BigInteger(), nullable=False),
        sa.Column("total", sa.Double(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["series_id"], ["series.id"], name=op.f("fk_rollups_series_id")),
        sa.PrimaryKeyConstraint("series_id", "width", "first_time", name=op.f("pk_rollups")),
        sqlite_with_rowid=False,
    )
