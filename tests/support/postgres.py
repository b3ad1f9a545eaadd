"""A real PostgreSQL server of the tests' own, on loopback, which is thrown away afterwards."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

PASSWORD = "s3cret-of-the-tests"
OPTIONS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "off",
    "full_page_writes": "off",
    "autovacuum": "off",
    "shared_buffers": "32MB",
}


def _programs():
    """Debian keeps them off PATH."""
    found = [*filter(None, [shutil.which("initdb")]), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    if not found:
        pytest.skip("PostgreSQL's initdb is not on PATH")
    return Path(found[0]).resolve().parent


class Cluster:
    def __enter__(self):
        self._programs, self._numbers = _programs(), count()
        # It refuses to run as root.
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        with ExitStack() as cleanup:
            self._folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="leafwatch-postgres-")))
            (self._folder / "password").write_text(PASSWORD)
            if self._user:
                for path in (self._folder, self._folder / "password"):
                    shutil.chown(path, self._user)
            with socket.create_server(("127.0.0.1", 0)) as free:
                self.port = free.getsockname()[1]
            # Most hosts sort by a language's rules, and not by code point.
            language = ("--locale-provider=icu", "--icu-locale=en", "--locale=C", "--encoding=UTF8")
            signing_in = ("--username=leafwatch", "--pwfile=password", "--auth=password")
            assert self._run("initdb", "--no-sync", *language, *signing_in, "data").wait() == 0, self._log()
            cleanup.callback(self.stop)
            self.start()
            self._make_template()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def url(self, name):
        return f"postgresql://leafwatch:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def start(self):
        options = [f"--{name}={value}" for name, value in OPTIONS.items()]
        self._server = self._run("postgres", "-D", "data", f"--port={self.port}", *options)
        while self._run("pg_isready", "-h", "127.0.0.1", "-p", str(self.port), "-U", "leafwatch").wait():
            assert self._server.poll() is None, self._log()
            time.sleep(0.05)

    def stop(self):
        self._run("pg_ctl", "stop", "-D", "data", "--mode=fast").wait()
        self._server.wait()

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    @contextmanager
    def database(self, template="migrated", options=""):
        """A new database's URL. From the template `template0` it has no tables."""
        from greenhouse.store.documents import close_documents

        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template} {options}")
        try:
            yield self.url(name)
        finally:
            close_documents()
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _make_template(self):
        from greenhouse.store import Store
        from greenhouse.store.postgres import Postgres

        self.execute("CREATE DATABASE migrated")
        Store(Postgres(self.url("migrated")), self._folder).close()

    def _run(self, program, *arguments):
        with (self._folder / "log").open("ab") as log:
            command = [self._programs / program, *arguments]
            return subprocess.Popen(command, cwd=self._folder, user=self._user, stdout=log, stderr=log)

    def _log(self):
        return (self._folder / "log").read_text()
