"""The people who may sign in."""

import unicodedata

import sqlalchemy as sa

from greenhouse.access import passwords
from greenhouse.access.roles import MAX_NAME, Person, Role
from greenhouse.errors import LeafwatchError
from greenhouse.store import Store
from greenhouse.store.access_schema import accounts, sign_ins
from greenhouse.store.statements import insert


def key_of(name: str) -> str:
    """Empty for what cannot be a name."""
    name = " ".join(name.split())
    return unicodedata.normalize("NFKC", name).casefold() if name.isprintable() else ""


def has_accounts(store: Store) -> bool:
    with store.read() as connection:
        return bool(connection.scalar(sa.select(sa.exists().select_from(accounts))))


def list_people(store: Store) -> list[Person]:
    with store.read() as connection:
        rows = connection.execute(sa.select(accounts.c.name, accounts.c.role).order_by(accounts.c.key))
        return [Person(*row) for row in rows]


def add_person(store: Store, name: str, role: Role, password: str) -> Person:
    name = " ".join(name.split())
    if not key_of(name) or len(name) > MAX_NAME:
        raise LeafwatchError(f"A name has 1 to {MAX_NAME} visible characters; choose another.")
    row = {"key": key_of(name), "name": name, "role": role, "password_hash": passwords.hashed(password)}
    with store.write() as connection:
        statement = insert(connection, accounts).values(row).on_conflict_do_nothing()
        if connection.scalar(statement.returning(accounts.c.key)) is None:
            raise LeafwatchError(f"There is already an account named {name}; choose another name.")
    return Person(name, role)


def remove_person(store: Store, name: str, *, even_the_last_admin: bool = False) -> None:
    """Their decisions stay on record, under their name."""
    with store.write() as connection:
        key = _existing(connection, name)
        if not even_the_last_admin:
            _keep_an_admin(connection, key)
        connection.execute(accounts.delete().where(accounts.c.key == key))


def set_role(store: Store, name: str, role: Role) -> None:
    with store.write() as connection:
        key = _existing(connection, name)
        if role != "admin":
            _keep_an_admin(connection, key)
        connection.execute(accounts.update().where(accounts.c.key == key).values(role=role))


def set_password(store: Store, name: str, password: str, *, keeping: str | None = None) -> None:
    """Signs them out everywhere, but for the sign-in whose token has the hash `keeping`."""
    password_hash = passwords.hashed(password)
    with store.write() as connection:
        key = _existing(connection, name)
        connection.execute(accounts.update().where(accounts.c.key == key).values(password_hash=password_hash))
        connection.execute(
            sign_ins.delete().where(sign_ins.c.account == key, sign_ins.c.token_hash != keeping)
        )


def password_hash_of(store: Store, name: str) -> str | None:
    with store.read() as connection:
        query = sa.select(accounts.c.password_hash).where(accounts.c.key == key_of(name))
        password_hash: str | None = connection.scalar(query)
    return password_hash


def _existing(connection: sa.Connection, name: str) -> str:
    key: str | None = connection.scalar(sa.select(accounts.c.key).where(accounts.c.key == key_of(name)))
    if key is None:
        raise LeafwatchError(f"There is no account named {name}; see `leafwatch user list`.")
    return key


def _keep_an_admin(connection: sa.Connection, leaving: str) -> None:
    # Locked, or on PostgreSQL two admins could remove each other at once.
    admins = sa.select(accounts.c.key).where(accounts.c.role == "admin").order_by(accounts.c.key)
    if connection.scalars(admins.with_for_update()).all() == [leaving]:
        raise LeafwatchError("That is the last admin; make someone else an admin first.")
