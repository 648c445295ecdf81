"""PostgreSQL behind PgBouncer, where each transaction may get another connection."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger, StorageError
from campaign_ledger.ledger.history.checkpoints import EVERY
from campaign_ledger.ledger.maintenance.copy import copy
from tests.conftest import missing
from tests.ledger.conftest import STEP, count, counted, started
from tests.ledger.storage.server import PASSWORD

SETTINGS = """
[databases]
by_statement = host=127.0.0.1 port={server} dbname=postgres pool_mode=statement
* = host=127.0.0.1 port={server}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


@pytest.fixture(scope="module")
def pooled(postgres):
    """Turns an address on the server into the same one through PgBouncer."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        missing("PgBouncer is not installed.")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="campaign-pgbouncer-") as folder:
        Path(folder, "settings.ini").write_text(SETTINGS.format(server=postgres.port, port=port))
        Path(folder, "users.txt").write_text(f'"gm" "{PASSWORD}"\n')
        user = {}
        if os.name == "posix" and os.geteuid() == 0:  # it will not run as root
            shutil.chown(folder, "nobody")
            user = {"user": "nobody", "extra_groups": []}
        with subprocess.Popen([program, "-q", "settings.ini"], cwd=folder, **user) as running:
            try:
                while not listening(port):
                    assert running.poll() is None
                    time.sleep(0.02)
                yield lambda url: url.replace(f":{postgres.port}/", f":{port}/")
            finally:
                running.kill()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_more_programs_than_connections_start_campaigns_and_share_one(postgres, pooled):
    database = postgres.new_database()
    urls = [pooled(postgres.url(database)) for _ in range(6)]

    def play(_):
        with Ledger.open(urls[0]) as ledger:
            for _ in range(15):
                ledger.do(STEP)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda url: started(url).close(), urls))
        list(pool.map(play, urls))
    assert [counted(url) for url in urls] == [90, 0, 0, 0, 0, 0]
    assert postgres.sql("SELECT * FROM pg_locks WHERE locktype = 'advisory'") == []


def test_a_campaign_is_copied_there_and_back(postgres_url, pooled, tmp_path):
    with started(tmp_path / "here", EVERY + 20) as ledger:
        seal = copy(ledger.history.store, pooled(postgres_url), SHIPPED_GAMES).seal
    with Ledger.open(pooled(postgres_url)) as ledger:
        assert copy(ledger.history.store, tmp_path / "back", SHIPPED_GAMES).seal == seal
    assert counted(tmp_path / "back") == EVERY + 20


def test_our_settings_hold_for_each_entry_and_for_nobody_else(postgres, pooled):
    import psycopg

    database = postgres.new_database()
    postgres.sql(f"ALTER DATABASE {database} SET synchronous_commit = off")
    settings = "current_setting('synchronous_commit') || ' ' || current_setting('lock_timeout')"
    with started(pooled(postgres.url(database))) as ledger:
        noting = f"ALTER TABLE campaign_journal ADD settings text DEFAULT {settings}"
        postgres.sql(noting, database=database)
        ledger.do(STEP)
    last = "SELECT settings FROM campaign_journal ORDER BY originator_version DESC LIMIT 1"
    assert postgres.sql(last, database=database) == [("on 10s",)]
    with psycopg.connect(pooled(postgres.address(database)), autocommit=True) as other:
        assert {other.execute(f"SELECT {settings}").fetchone() for _ in range(4)} == {("off 0",)}


def test_play_goes_on_when_the_poolers_connections_are_cut(postgres, pooled):
    database = postgres.new_database()
    with started(pooled(postgres.url(database)), 1) as ledger:
        cut = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
        assert postgres.sql(cut, [database])
        ledger.do(STEP)
        assert count(ledger) == 2


def test_statement_mode_is_named_as_the_cause(postgres, pooled):
    with pytest.raises(StorageError, match="not allowed in statement pooling mode"):
        Ledger.create(pooled(postgres.url("by_statement")))
