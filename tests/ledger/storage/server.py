"""A throwaway PostgreSQL server on loopback. Any test may ask for `postgres_url`."""

import importlib.util
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

PASSWORD = "sw0rdfish"


def binaries():
    """The folder that holds `initdb`. Debian keeps it off the path."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(each).parent for each in found if each), None)


def available():
    return bool(binaries() and importlib.util.find_spec("psycopg"))


class Server:
    def __init__(self, folder, fsync):
        self.folder = folder
        self._names = itertools.count(1)
        self._user = {}
        if os.name == "posix" and os.geteuid() == 0:  # PostgreSQL will not run as root
            shutil.chown(folder, "nobody")
            self._user = {"user": "nobody", "extra_groups": []}
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        options = "-U gm -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync"
        self._run("initdb", *options.split())
        with (folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = '127.0.0.1'\nport = {self.port}\n")
            settings.write("unix_socket_directories = ''\nshared_buffers = 32MB\n")
            settings.write(f"fsync = {fsync}\n")

    def _run(self, program, *arguments, check=True):
        command = [binaries() / program, "-D", "data", *arguments]
        with (self.folder / "control.log").open("w+") as log:
            done = subprocess.run(command, cwd=self.folder, stdout=log, stderr=log, **self._user)
            log.seek(0)
            assert not (check and done.returncode), log.read()

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", "server.log")

    def stop(self, mode="immediate"):
        """By default as a crash would, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--wait", "--mode", mode, check=False)

    def address(self, database="postgres", login=f"gm:{PASSWORD}"):
        return f"postgresql://{login}@127.0.0.1:{self.port}/{database}"

    def url(self, database="postgres"):
        """The address of a campaign that does not exist yet."""
        return f"{self.address(database)}?campaign=game{next(self._names)}"

    def sql(self, statement, values=None, database="postgres"):
        import psycopg

        with psycopg.connect(self.address(database), autocommit=True) as connection:
            cursor = connection.execute(statement, values)
            return cursor.fetchall() if cursor.description else None

    def new_database(self):
        name = f"db{next(self._names)}"
        self.sql(f"CREATE DATABASE {name}")
        return name


@contextmanager
def running_server(fsync="off"):
    """Without `fsync` it is quicker, and still loses nothing when only the server crashes."""
    # Not under pytest's own folder, which the server's user may not enter.
    with tempfile.TemporaryDirectory(prefix="campaign-postgres-") as folder:
        server = Server(Path(folder), fsync)
        try:
            server.start()
            yield server
        finally:
            server.stop()


@pytest.fixture(scope="session")
def postgres():
    if not available():
        reason = "needs PostgreSQL's server programs and the `postgres` extra"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with running_server() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """Where to `Ledger.create` a campaign of this test's own."""
    return postgres.url()
