"""The tables. Times are whole seconds since 1970, in UTC. Every change here needs a migration."""

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

devices = sa.Table(
    "devices",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("interval_seconds", sa.Integer, nullable=False),
)

# What each device reported, untouched. Readings are derived from it, so they can be derived again.
samples = sa.Table(
    "samples",
    metadata,
    sa.Column("device", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("stamp", sa.Text),
    sa.Column("arrived", sa.BigInteger),
    sa.Column("seen", sa.BigInteger),
    sa.Column("zone", sa.Text, nullable=False),
    # Null for a sample that nothing dates, which is set aside.
    sa.Column("time", sa.BigInteger, index=True),
    sa.Column("fields", sa.Text, nullable=False),
    sa.Index(None, "device", "time"),
)

# One sensor of one device, with its latest state.
series = sa.Table(
    "series",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("device", sa.Text, sa.ForeignKey("devices.key"), nullable=False),
    sa.Column("sensor", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("first_time", sa.BigInteger),
    sa.Column("last_time", sa.BigInteger),
    sa.Column("good_time", sa.BigInteger),
    sa.Column("good_value", sa.Double),
    sa.UniqueConstraint("device", "sensor"),
)

readings = sa.Table(
    "readings",
    metadata,
    sa.Column("series_id", sa.Integer, sa.ForeignKey("series.id"), primary_key=True),
    sa.Column("time", sa.BigInteger, primary_key=True),
    # Null for a fault.
    sa.Column("value", sa.Double),
    sqlite_with_rowid=False,
)

# Good readings summed up over `width` seconds, so that a year costs no more to draw than a week.
rollups = sa.Table(
    "rollups",
    metadata,
    sa.Column("series_id", sa.Integer, sa.ForeignKey("series.id"), primary_key=True),
    sa.Column("width", sa.Integer, primary_key=True),
    sa.Column("first_time", sa.BigInteger, primary_key=True),
    sa.Column("last_time", sa.BigInteger, nullable=False),
    sa.Column("low", sa.Double, nullable=False),
    sa.Column("low_time", sa.BigInteger, nullable=False),
    sa.Column("high", sa.Double, nullable=False),
    sa.Column("high_time", sa.BigInteger, nullable=False),
    sa.Column("total", sa.Double, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    sqlite_with_rowid=False,
)

photos = sa.Table(
    "photos",
    metadata,
    sa.Column("hash", sa.Text, primary_key=True),
    sa.Column("jpeg", sa.LargeBinary, nullable=False),
)

# Camera frames and uploads.
pictures = sa.Table(
    "pictures",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("device", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("time", sa.BigInteger, nullable=False),
    sa.Column("file", sa.Text, nullable=False),
    sa.Column("source", sa.Text),
    sa.Column("stamp", sa.Text),
    sa.Column("arrived", sa.BigInteger),
    sa.Column("rig_brown_percent", sa.Double),
    sa.Column("rig_label", sa.Text),
    sa.Column("labelled_file", sa.Text),
    sa.Column("photo", sa.Text, sa.ForeignKey("photos.hash")),
    sa.Column("labelled_photo", sa.Text, sa.ForeignKey("photos.hash")),
    sa.Column("plant", sa.Text),
    sa.Column("note", sa.Text),
    sa.Column("drawn", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("thinned", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.UniqueConstraint("device", "key"),
    sa.Index(None, "kind", "time"),
    sa.Index(None, "kind", "device", "id"),
    sa.Index(None, "kind", "device", "time"),
    *(
        sa.Index(name, *columns, sqlite_where=held, postgresql_where=held)
        for role in ("photo", "labelled_photo")
        for held in [sa.text(f"{role} IS NOT NULL")]
        for name, columns in [
            (f"ix_pictures_with_{role}", ["kind", "time"]),
            (f"ix_pictures_device_with_{role}", ["kind", "device", "time"]),
            (f"ix_pictures_{role}", [role]),
        ]
    ),
)

diagnoses = sa.Table(
    "diagnoses",
    metadata,
    sa.Column("picture_id", sa.Integer, sa.ForeignKey("pictures.id"), primary_key=True),
    sa.Column("outcome", sa.Text, nullable=False, index=True),
    sa.Column("crop", sa.Text, nullable=False),
    sa.Column("label", sa.Text),
    sa.Column("confidence", sa.Double),
    sa.Column("top", sa.JSON),
    sa.Column("lesion_percent", sa.Double),
    sa.Column("brown_percent", sa.Double),
    sa.Column("reasons", sa.JSON, nullable=False),
    sa.Column("model", sa.Text),
    sa.Column("measurable", sa.Boolean, nullable=False),
    sa.Column("too_dark", sa.Boolean, nullable=False),
)

# The model's view of each picture, from which it can be judged again without the slow pass.
observations = sa.Table(
    "observations",
    metadata,
    sa.Column("picture_id", sa.Integer, sa.ForeignKey("pictures.id"), primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# Attempts at photos that could not be had. `role` is the column of `pictures` that is still empty.
photo_retries = sa.Table(
    "photo_retries",
    metadata,
    sa.Column("picture_id", sa.Integer, sa.ForeignKey("pictures.id"), primary_key=True),
    sa.Column("role", sa.Text, primary_key=True),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("due", sa.BigInteger, nullable=False),
    sa.Column("problem", sa.Text, nullable=False),
)

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("last_attempt", sa.BigInteger),
    sa.Column("last_success", sa.BigInteger),
    sa.Column("problem", sa.Text),
    sa.Column("list_problem", sa.Text),
    sa.Column("photo_problem", sa.Text),
    # Whether the camera's lists are still being read.
    sa.Column("lists_behind", sa.Boolean),
    # The settings under which its samples were last turned into readings.
    sa.Column("read_as", sa.Text),
)

cursors = sa.Table(
    "cursors",
    metadata,
    sa.Column("source", sa.Text, primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("key", sa.Text),
)

# The newest of each figure that the rig works out for itself.
notices = sa.Table(
    "notices",
    metadata,
    sa.Column("device", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("time", sa.BigInteger, nullable=False),
    sa.Column("value", sa.Double, nullable=False),
)

# Heads fitted here: a user's own crop, or a crop refitted to agronomists' decisions. None is ever deleted.
heads = sa.Table(
    "heads",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("crop", sa.Text, nullable=False, index=True),
    sa.Column("origin", sa.Text, nullable=False),
    sa.Column("version", sa.Text, nullable=False),
    # The backbone whose embeddings it reads.
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("created", sa.BigInteger, nullable=False),
    sa.Column("active", sa.Boolean, nullable=False),
    # How it did when it was fitted, as JSON.
    sa.Column("report", sa.Text, nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# The photos of a user's own crop, as small as the model sees them, so that a new backbone can learn it again.
crop_examples = sa.Table(
    "crop_examples",
    metadata,
    sa.Column("crop", sa.Text, primary_key=True),
    sa.Column("file", sa.Text, primary_key=True),
    sa.Column("label", sa.Text, nullable=False),
    sa.Column("jpeg", sa.LargeBinary, nullable=False),
)

# Thresholds that a user chose in place of a head's own.
policies = sa.Table(
    "policies",
    metadata,
    sa.Column("crop", sa.Text, primary_key=True),
    sa.Column("threshold", sa.Double, nullable=False),
    sa.Column("healthy_threshold", sa.Double, nullable=False),
)

# On PostgreSQL, what are otherwise files in the data folder: see `folder.documents`. Some are secret.
documents = sa.Table(
    "documents",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
)

# How each job that one process does for all is going: see `greenhouse.service.duties`. Not worth a backup.
duties = sa.Table(
    "duties",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    # By the database's clock: when a process took it on, and when that process last finished a step.
    sa.Column("taken", sa.BigInteger),
    sa.Column("advanced", sa.BigInteger),
    # How many rounds other processes have asked for, and how many of those are done.
    sa.Column("asked", sa.BigInteger, nullable=False, server_default="0"),
    sa.Column("answered", sa.BigInteger, nullable=False, server_default="0"),
)
