"""Indexes that find a camera's frames without walking its own history, or another camera's."""

import sqlalchemy as sa

from greenhouse.store.schema import pictures

sa.Index(None, *pictures.c["kind", "device", "id"])
sa.Index(None, *pictures.c["kind", "device", "time"])
for role in ("photo", "labelled_photo"):
    held = sa.text(f"{role} IS NOT NULL")
    sa.Index(
        f"ix_pictures_device_with_{role}",
        *pictures.c["kind", "device", "time"],
        sqlite_where=held,
        postgresql_where=held,
    )
