"""What is particular to a store on PostgreSQL, which is made to keep the promises that SQLite keeps."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from urllib.parse import quote

import psycopg
import sqlalchemy as sa
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.types.string import StrDumper, StrDumperUnknown
from sqlalchemy.ext.compiler import compiles

from data_sources.values import storable
from greenhouse.errors import LeafwatchError
from greenhouse.folder.home import DATABASE_VARIABLE
from greenhouse.folder.locks import WAIT_SECONDS, lock_number

# The server ends a claim, or a write, whose process has been silent for this long.
CLAIM_SILENCE_SECONDS, WRITE_SILENCE_SECONDS = 60, 600
# So that either end notices within a minute that the other has vanished.
CLIENT_DEFAULTS = {
    "application_name": "leafwatch",
    "client_encoding": "utf8",
    "connect_timeout": "10",
    "keepalives_idle": "20",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "50000",
}
_SERVER_KEEPALIVES = (
    "SET LOCAL tcp_keepalives_idle = 20; SET LOCAL tcp_keepalives_interval = 10; "
    "SET LOCAL tcp_keepalives_count = 3; SET LOCAL tcp_user_timeout = 50000"
)
_BARE_NUMBER = sa.literal(0).type


class Postgres:
    remedy = f"check that the server is running and has room, and that {DATABASE_VARIABLE} is right"
    clock = sa.cast(sa.func.floor(sa.extract("epoch", sa.func.clock_timestamp())), sa.BigInteger)

    def __init__(self, address: str) -> None:
        url = _parsed(address)
        self.place = f"{url.database} on PostgreSQL"
        self._passwords = [url.password, *url.normalized_query.get("password", ())]
        self.engine = sa.create_engine(
            url.update_query_dict({k: v for k, v in CLIENT_DEFAULTS.items() if k not in url.query}),
            # A read sees one moment, as on SQLite.
            isolation_level="REPEATABLE READ",
            pool_pre_ping=True,
            hide_parameters=True,
            # Prepared statements do not survive a host's connection pooler.
            connect_args={"prepare_threshold": None},
        )
        self.engine.dialect.statement_compiler = _wide_parameters(self.engine.dialect.statement_compiler)
        sa.event.listen(self.engine, "connect", _prepare)

    @contextmanager
    def writing(self, connection: sa.Connection, turn: str) -> Iterator[None]:
        """One at a time, so that what a transaction has read still holds when it writes."""
        # Whoever has waited for the lock must see what was committed meanwhile.
        with connection.execution_options(isolation_level="READ COMMITTED").begin():
            connection.exec_driver_sql(
                f"{_SERVER_KEEPALIVES}; SET LOCAL lock_timeout = '{WAIT_SECONDS}s'; "
                f"SET LOCAL idle_in_transaction_session_timeout = '{WRITE_SILENCE_SECONDS}s'; "
                f"SELECT pg_advisory_xact_lock({lock_number(turn)})"
            )
            yield

    def reason(self, error: BaseException | None) -> str:
        text = str(error)
        for password in filter(None, self._passwords):
            text = text.replace(password, "***").replace(quote(password, safe=""), "***")
        # The lines after the first may quote a row.
        return " ".join(text.partition("\n")[0].split())

    def adopt(self) -> None:
        with self.engine.connect() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise LeafwatchError(
                f"The database {self.place} is in {encoding}; make one with `createdb -E UTF8 -T template0`."
            )

    def claim(self, name: str) -> "_Claim | None":
        with ExitStack() as cleanup:
            connection = cleanup.enter_context(self.engine.connect())
            # A snapshot kept for months would stop the server from reusing space.
            connection.execution_options(isolation_level="READ COMMITTED")
            if not connection.scalar(sa.select(sa.func.pg_try_advisory_xact_lock(lock_number(name)))):
                return None
            connection.exec_driver_sql(
                f"SET LOCAL idle_in_transaction_session_timeout = '{CLAIM_SILENCE_SECONDS}s'"
            )
            connection.detach()
            cleanup.pop_all()
        return _Claim(connection)

    def is_claimed(self, name: str) -> bool:
        held = sa.text(
            "SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database "
            "WHERE locktype = 'advisory' AND granted AND datname = current_database() "
            "AND (classid::bigint << 32 | objid::bigint) = :number"
        )
        with self.engine.connect() as connection:
            return bool(connection.scalar(held, {"number": lock_number(name)}))


class _Claim:
    """A lock in a transaction that stays open, so that it also holds through a connection pooler."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._using = threading.Lock()
        self._released = threading.Event()
        threading.Thread(target=self._keep_alive, name="claim", daemon=True).start()

    @property
    def held(self) -> bool:
        try:
            with self._using:
                self._connection.exec_driver_sql("SELECT 1")
        except sa.exc.SQLAlchemyError:
            return False
        return True

    def release(self) -> None:
        self._released.set()
        with self._using, suppress(sa.exc.SQLAlchemyError):
            self._connection.close()

    def _keep_alive(self) -> None:
        while not self._released.wait(CLAIM_SILENCE_SECONDS / 6) and self.held:
            pass


def _parsed(address: str) -> sa.URL:
    # In a URL with a slip in it, any part may be a piece of the password. So none is repeated.
    with suppress(sa.exc.ArgumentError, ValueError):
        url = sa.make_url(address)
        known = url.drivername in ("postgres", "postgresql", "postgresql+psycopg")
        if known and url.database and "@" not in "".join([url.host or "", url.database, *url.query]):
            url = url.set(drivername="postgresql+psycopg")
            # Checks the hosts and ports among the options, and connects to nothing.
            sa.create_engine(url)
            return url
    raise LeafwatchError(
        f"{DATABASE_VARIABLE} is not a PostgreSQL address; write it as "
        "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with %40 for any @ in the password."
    )


class _StorableText(StrDumper):
    """PostgreSQL refuses NUL, and one such character must not hold up every record after it."""

    def dump(self, obj: str) -> Buffer:
        return storable(obj).encode()


class _StorableUntypedText(_StorableText):
    oid = StrDumperUnknown.oid


class _PlainNumber(Loader):
    """A sum or a mean of whole numbers would otherwise come as a Decimal."""

    def load(self, data: Buffer) -> int | float:
        text = bytes(data)
        return int(text) if text.lstrip(b"-").isdigit() else float(text)


def _prepare(connection: psycopg.Connection[Any], _record: Any) -> None:
    connection.adapters.register_dumper(str, _StorableText)
    connection.adapters.register_dumper(str, _StorableUntypedText)
    connection.adapters.register_loader("numeric", _PlainNumber)


def _wide_parameters(compiler: Any) -> Any:
    class WideParameters(compiler):  # type: ignore[misc]
        """Asking for case 9999999999 then finds none, where it would overflow."""

        def render_bind_cast(self, type_: Any, dbapi_type: Any, sqltext: str) -> Any:
            of_a_column = isinstance(type_, sa.Integer) and type_ is not _BARE_NUMBER
            return super().render_bind_cast(type_, sa.BigInteger() if of_a_column else dbapi_type, sqltext)

    return WideParameters


@compiles(sa.Text, "postgresql")
def _text_in_code_point_order(_type: sa.Text, _compiler: Any, **context: Any) -> str:
    """As SQLite and Firebase sort it, whatever the server's language."""
    return 'TEXT COLLATE "C"' if isinstance(context.get("type_expression"), sa.Column) else "TEXT"
