"""Signing in and out. A sign-in is a random token, of which the store keeps only the hash."""

import hashlib
import hmac
import secrets
from datetime import datetime, timedelta

import sqlalchemy as sa

from greenhouse.access import passwords
from greenhouse.access.accounts import key_of, password_hash_of, set_password
from greenhouse.access.roles import NotAllowedError, Person
from greenhouse.store import Store
from greenhouse.store.access_schema import accounts, sign_ins
from greenhouse.times import to_seconds

LASTS = timedelta(days=30)


def sign_in(store: Store, name: str, password: str, now: datetime) -> str:
    """Gives the token."""
    password_hash = password_hash_of(store, name)
    if passwords.matches(password_hash, password):
        token = secrets.token_urlsafe(32)
        # The password may have been changed while it was being checked.
        unchanged = (accounts.c.key == key_of(name)) & (accounts.c.password_hash == password_hash)
        with store.write() as connection:
            if key := connection.scalar(sa.select(accounts.c.key).where(unchanged).with_for_update()):
                connection.execute(sign_ins.delete().where(sign_ins.c.expires <= to_seconds(now)))
                row = {"token_hash": _hash(token), "account": key, "expires": to_seconds(now + LASTS)}
                connection.execute(sign_ins.insert().values(row))
                return token
    raise NotAllowedError("That name and password do not match; try again, or ask an admin for a new one.")


def signed_in(store: Store, token: str, now: datetime) -> Person | None:
    query = sa.select(accounts.c.name, accounts.c.role).join_from(sign_ins, accounts)
    live = (sign_ins.c.token_hash == _hash(token)) & (sign_ins.c.expires > to_seconds(now))
    with store.read() as connection:
        row = connection.execute(query.where(live)).first()
    return Person(*row) if row else None


def sign_out(store: Store, token: str) -> None:
    with store.write() as connection:
        connection.execute(sign_ins.delete().where(sign_ins.c.token_hash == _hash(token)))


def change_own_password(store: Store, name: str, token: str, current: str, new: str) -> None:
    """Their other browsers are signed out."""
    if not passwords.matches(password_hash_of(store, name), current):
        raise NotAllowedError("That is not your current password; type it again.")
    set_password(store, name, new, keeping=_hash(token))


def device_mark(store: Store, name: str) -> str:
    """Proof that a browser has signed in with this person's present password. It opens nothing."""
    secret = password_hash_of(store, name) or secrets.token_hex()
    return hmac.new(secret.encode(), b"device", "sha256").hexdigest()


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
