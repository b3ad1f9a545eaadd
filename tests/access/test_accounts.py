from datetime import timedelta

import pytest
import sqlalchemy as sa

from greenhouse.access.accounts import list_people, password_hash_of
from greenhouse.access.roles import NotAllowedError, Person
from greenhouse.access.sign_ins import change_own_password, sign_in, sign_out, signed_in
from greenhouse.access.throttle import Throttle
from greenhouse.store.access_schema import sign_ins
from greenhouse.times import utc_now

PASSWORD = "a good password"


@pytest.mark.both_databases
def test_a_persons_whole_stay(leafwatch, store):
    password = leafwatch("user", "add", "Ana Müller", "--role", "admin").stdout.strip()
    assert password_hash_of(store, "Ana Müller").startswith("$argon2id$")
    assert "already an account" in leafwatch("user", "add", "ana müller", "--role", "grower", status=1).stderr
    token = sign_in(store, " ANA  müller", password, utc_now())
    with store.read() as connection:
        assert token not in str(connection.execute(sa.select(sign_ins)).all())

    for command in (["remove", "Ana Müller"], ["role", "Ana Müller", "grower"]):
        assert "last admin" in leafwatch("user", *command, status=1).stderr
    leafwatch("user", "add", "Ben", "--role", "admin")
    leafwatch("user", "role", "Ana Müller", "grower")
    assert signed_in(store, token, utc_now()) == Person("Ana Müller", "grower")
    assert leafwatch("user", "list", "--format", "json").records()[1] == {"name": "Ben", "role": "admin"}

    renewed = leafwatch("user", "password", "Ana Müller").stdout.strip()
    assert signed_in(store, token, utc_now()) is None
    with pytest.raises(NotAllowedError):
        sign_in(store, "Ana Müller", password, utc_now())
    token = sign_in(store, "Ana Müller", renewed, utc_now())

    leafwatch("user", "remove", "Ana Müller")
    leafwatch("user", "add", "Ana Müller", "--role", "grower")
    assert signed_in(store, token, utc_now()) is None
    leafwatch("user", "remove", "Ben", "--force")
    assert list_people(store) == [Person("Ana Müller", "grower")]


@pytest.mark.parametrize("name", ["", "  ", "a" * 61, "nul\x00", "\x1b[2J", "right\u202eto left"])
def test_what_cannot_be_a_name_is_refused(leafwatch, store, name):
    assert "visible characters" in leafwatch("user", "add", name, "--role", "admin", status=1).stderr
    assert list_people(store) == []


def test_a_sign_in_lasts_thirty_days_or_until_it_is_ended(store, member):
    phone = member("Ana", "grower").token
    laptop = sign_in(store, "Ana", PASSWORD, utc_now())
    assert signed_in(store, phone, utc_now() + timedelta(days=29.9))
    assert signed_in(store, phone, utc_now() + timedelta(days=30.1)) is None
    sign_out(store, laptop)
    assert signed_in(store, laptop, utc_now()) is None
    assert signed_in(store, phone, utc_now())


def test_changing_ones_password_takes_the_old_one_and_signs_out_other_browsers(store, member):
    phone = member("Ana", "grower").token
    laptop = sign_in(store, "Ana", PASSWORD, utc_now())
    with pytest.raises(NotAllowedError):
        change_own_password(store, "Ana", phone, "a guess", "café au lait")
    change_own_password(store, "Ana", phone, PASSWORD, "café au lait")
    assert [bool(signed_in(store, token, utc_now())) for token in (phone, laptop)] == [True, False]
    assert sign_in(store, "Ana", "cafe\u0301 au lait", utc_now())


def test_refusals_do_not_lengthen_the_wait():
    now = 0
    throttle = Throttle(lambda: now)
    taken = []
    for now in range(0, 80, 10):  # noqa: B007
        taken.append(throttle.take({"a": 2}))
    assert taken == [True, True, False, False, False, False, True, True]
