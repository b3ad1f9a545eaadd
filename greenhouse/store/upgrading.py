"""Which revision of the schema a database has, and how it gets to a later one."""

import threading
from pathlib import Path

import sqlalchemy as sa

MIGRATIONS = Path(__file__).with_name("migrations")
# Alembic keeps its context in a global.
_migrating = threading.Lock()


def known_revisions() -> list[str]:
    """Oldest first. They are numbered by their file names, so the usual start need not load Alembic."""
    return sorted(path.name.split("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def revision_of(connection: sa.Connection) -> str | None:
    """None for a database that has no tables yet."""
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision


def migrate(connection: sa.Connection, revision: str = "head") -> None:
    """Within the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    with _migrating:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, revision)
