"""Removes the samples that a database's export brought."""

import sqlalchemy as sa

from greenhouse.intake.corrections import derive_again
from greenhouse.store.import_schema import imported_samples
from greenhouse.store.schema import readings, samples


def withdraw_samples(connection: sa.Connection, number: int) -> int:
    """Gives the number of readings that are gone with them."""
    own = imported_samples.c.import_id == number
    listed = sa.exists().where(
        own, imported_samples.c.source == samples.c.source, imported_samples.c.key == samples.c.key
    )
    size = sa.select(sa.func.count()).select_from(readings)
    before = connection.execute(size).scalar_one()
    for device in set(connection.scalars(samples.delete().where(listed).returning(samples.c.device))):
        derive_again(connection, device)
    connection.execute(imported_samples.delete().where(own))
    return before - connection.execute(size).scalar_one()
