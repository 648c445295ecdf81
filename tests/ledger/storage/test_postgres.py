"""What only a server has: addresses, passwords, roles and shared tables."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from campaign_ledger.ledger import BadInput, Ledger, StorageError
from campaign_ledger.ledger.history.checkpoints import EVERY
from campaign_ledger.ledger.storage import create_store
from tests.ledger.conftest import STEP, count, counted, sound, started
from tests.ledger.storage.children import command
from tests.ledger.storage.server import PASSWORD

TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1"


def test_campaigns_share_a_database_and_stay_apart(postgres):
    first, second = postgres.url(), postgres.url()
    with Ledger.create(first) as one, Ledger.create(second) as other:
        one.do("clock add Doom 6")
        assert other.get("clock.doom.size") is None
        assert other.values() != one.values()
        with Ledger.open(first) as again:
            assert again.seal() == one.seal()


def test_only_starting_a_campaign_makes_tables(postgres, campaign):
    database = postgres.new_database()
    url = postgres.url(database)
    for line in ("status", "verify", "session start"):
        answer = campaign(["-c", url, *line.split()])
        assert (answer.status, "does not exist" in answer.err) == (3, True)
    assert postgres.sql(TABLES, database=database) == []

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: Ledger.create(postgres.url(database)).close(), range(6)))
    assert postgres.sql(TABLES, database=database) == [
        ("campaign_checkpoints",),
        ("campaign_index_pages",),
        ("campaign_index_tokens",),
        ("campaign_journal",),
    ]


def test_a_mistyped_name_lists_the_campaigns(postgres):
    address = postgres.address(postgres.new_database())
    Ledger.create(f"{address}?campaign=harbour").close()
    with pytest.raises(StorageError, match="That database has harbour"):
        Ledger.open(f"{address}?campaign=harbor")


@pytest.mark.parametrize("in_query", [False, True])
def test_the_password_is_in_no_answer_and_no_row(postgres, campaign, in_query):
    url = postgres.url()
    if in_query:
        url = url.replace(f":{PASSWORD}", "") + f"&password={PASSWORD}"
    said = [campaign(["init", url]), campaign(["init", url]), campaign(["--json", "init", url])]
    assert [answer.status for answer in said] == [0, 2, 2]
    for line in ("session start", "status", "verify", "operations --json", "nonsense", "init"):
        said.append(campaign(["-c", url, *line.split()]))
    for misplaced in ([url], ["status", url], ["run", url], ["--json", "log", "x", url]):
        said.append(campaign(["-c", url, *misplaced]))
    assert PASSWORD not in str(said)
    assert PASSWORD not in str(postgres.sql("SELECT * FROM campaign_journal"))


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://gm:sw0rd@fish@HOST/db?campaign=a",
        "postgresql://gm:sw0rd/fish@HOST/db?campaign=a",
        "postgresql://gm:12/sw0rdfish@HOST/db?campaign=a",
        "postgresql://gm:sw0rd%zzfish@HOST/db?campaign=a",
        "postgresql://gm:sw0rd%fffish@HOST/db?campaign=a",
        "postgresql://gm:sw0rdfish@HOST/db",
        "postgresql://gm:sw0rdfish@HOST/db?campaign=",
        "postgresql://gm:sw0rdfish@HOST/db?campaign=a&campaign=b",
        "postgresql://gm:sw0rdfish@HOST/db?campaign=a&colour=red",
        "postgresql://gm:sw0rdfish@[HOST/db?campaign=a",
        "postgresql://gm:sw0rdfish/db?campaign=a",
        "postgresql://HOST/db?campaign=a&password=sw0rd&fish",
        "postgresql:/gm:sw0rdfish@HOST/db?campaign=a",
        "postgresql//gm:sw0rdfish@HOST/db?campaign=a",
        "postgresql+psycopg://gm:sw0rdfish@HOST/db?campaign=a",
        "gm:sw0rdfish@HOST/db",
        "host=HOST password=sw0rdfish",
    ],
)
def test_a_malformed_address_is_not_repeated(postgres, url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for use in (Ledger.open, Ledger.create):
        with pytest.raises(BadInput, match="database address") as caught:
            use(url.replace("HOST", f"127.0.0.1:{postgres.port}"))
        assert "sw0rd" not in str(caught.value)
        assert "fish" not in str(caught.value)
        assert caught.value.__cause__ is None
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        (PASSWORD, "guessw0rk", 'password authentication failed for user "gm"'),
        (f":{PASSWORD}", "", "no password supplied"),
        ("/postgres?", "/other?", 'database "other" does not exist'),
        ("?", "?sslmode=require&", "server does not support SSL"),
    ],
)
def test_a_failure_to_connect_names_its_cause(postgres_url, campaign, right, wrong, cause):
    answer = campaign(["-c", postgres_url.replace(right, wrong), "status"])
    assert answer.status == 3
    assert cause in answer.err
    assert "w0r" not in answer.err


def test_libpq_reads_its_usual_environment(postgres, monkeypatch):
    settings = {"HOST": "127.0.0.1", "PORT": postgres.port, "USER": "gm", "PASSWORD": PASSWORD}
    for name, value in (settings | {"DATABASE": "postgres"}).items():
        monkeypatch.setenv(f"PG{name}", str(value))
    with Ledger.create("postgresql://?campaign=salt_and_glass") as ledger:
        assert ledger.last_seen().title == "Salt And Glass"
    monkeypatch.setenv("PGSSLMODE", "require")
    with pytest.raises(StorageError, match="does not support SSL"):
        Ledger.open("postgresql://?campaign=salt_and_glass")


def test_a_role_that_may_only_read(postgres, postgres_url):
    Ledger.create(postgres_url).close()
    postgres.sql("CREATE ROLE guest LOGIN PASSWORD 'p@ss/word' IN ROLE pg_read_all_data")
    url = postgres_url.replace(f"gm:{PASSWORD}", "guest:p%40ss%2Fword")
    with Ledger.open(url) as ledger, pytest.raises(StorageError, match="permission denied"):
        ledger.do("session start")


def test_a_missing_extra_is_named(campaign, monkeypatch):
    monkeypatch.delitem(sys.modules, "campaign_ledger.ledger.storage.postgres", raising=False)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    answer = campaign(f"-c postgresql://gm:{PASSWORD}@127.0.0.1/db?campaign=a status")
    assert answer.status == 3
    assert "campaign-ledger[postgres]" in answer.err
    assert PASSWORD not in answer.err


@pytest.mark.parametrize(
    ("module", "source", "cause"),
    [
        # As in psycopg-pool 3.2.
        ("psycopg_pool/abc.py", "CT = ConnectFailedCB = ConnectionCB = None", "ConninfoParam"),
        ("psycopg/__init__.py", "raise ImportError('no pq wrapper available')", "no pq wrapper"),
        ("psycopg/__init__.py", "import left_out", "No module named 'left_out'"),
    ],
)
def test_a_library_that_fails_to_load_is_not_called_missing(
    postgres_url, tmp_path, module, source, cause
):
    (tmp_path / module).parent.mkdir()
    (tmp_path / module).with_name("__init__.py").touch()
    (tmp_path / module).write_text(source)
    first = f"import sys; sys.path.insert(0, {str(tmp_path)!r})"
    done = command("-c", postgres_url, "status", first=first)
    assert (done.returncode, "not installed" in done.stderr) == (3, False)
    assert cause in done.stderr
    assert "pip install --upgrade" in done.stderr


@pytest.mark.parametrize("schema", ["game-night", "Game Night", "a.b", 'it"s', "100%s", " Ærø"])
def test_a_schema_may_have_any_name(postgres, schema):
    database, quoted = postgres.new_database(), '"' + schema.replace('"', '""') + '"'
    postgres.sql(f"CREATE SCHEMA {quoted}", database=database)
    postgres.sql(f"ALTER DATABASE {database} SET search_path = {quoted}")
    url = postgres.url(database)
    started(url, EVERY + 20).close()
    with Ledger.open(url) as ledger:
        ledger.do(STEP)
        assert (count(ledger), sound(ledger).checkpoints) == (EVERY + 21, 1)
    with pytest.raises(StorageError, match="That database has game"):
        Ledger.open(f"{url}x")
    where = "SELECT DISTINCT schemaname FROM pg_tables WHERE tablename LIKE 'campaign%'"
    assert postgres.sql(where, database=database) == [(schema,)]


def test_a_commit_whose_answer_is_lost_counts_once(postgres_url):
    with started(postgres_url) as ledger:
        recorder = ledger.history.store.journal

        def insert(cursor, rows):
            del recorder._insert_stored_events
            recorder._insert_stored_events(cursor, rows)
            cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())")

        recorder._insert_stored_events = insert
        ran = ledger.run(f"{STEP}\n{STEP}")
        assert (ran.operations, ran.repeated, count(ledger)) == (2, False, 2)


def test_nothing_is_appended_across_the_gap_that_a_restore_leaves(postgres, postgres_url):
    with started(postgres_url, 3) as ledger:
        cut = "DELETE FROM campaign_journal WHERE originator_id = %s AND originator_version > 4"
        postgres.sql(cut, [ledger.history.store.stream])
        with pytest.raises(StorageError, match="restored while it was open"):
            ledger.do(STEP)
    with Ledger.open(postgres_url) as ledger:
        assert count(ledger) == 1


@pytest.mark.parametrize("steps", [0, 2, 5])
def test_a_restored_campaign_is_not_read_on_from_the_old_one(postgres, postgres_url, steps):
    with started(postgres_url, 3) as ledger:
        cut = "DELETE FROM campaign_journal WHERE originator_id = %s AND originator_version > 4"
        postgres.sql(cut, [ledger.history.store.stream])
        with Ledger.open(postgres_url) as other:
            other.run(f"{STEP}\n" * steps)
        for use in (ledger.values, lambda: ledger.do(STEP)):
            with pytest.raises(StorageError, match="restored while it was open"):
                use()
    assert counted(postgres_url) == 1 + steps


def test_a_locked_table_is_reported(postgres, postgres_url):
    import psycopg

    url = postgres_url + "&options=-c%20lock_timeout%3D50"
    with started(url) as ledger:
        with psycopg.connect(postgres.address()) as other:
            other.execute("LOCK campaign_journal IN EXCLUSIVE MODE")
            with pytest.raises(StorageError, match="locked by another program"):
                ledger.do(STEP)
        ledger.do(STEP)
        assert count(ledger) == 1


def test_a_copy_that_fails_late_leaves_no_campaign(postgres_url):
    def rows():
        yield from [b"{}"] * 20_001  # more than one batch
        raise StorageError("The source failed.")

    with pytest.raises(StorageError, match="The source failed"):
        create_store(postgres_url, rows())
    with pytest.raises(StorageError, match="does not exist"):
        Ledger.open(postgres_url)


def test_copy_goes_both_ways_with_one_seal(postgres_url, campaign, path):
    seal = campaign("seal").out.strip()
    said = [campaign(["copy", str(path), postgres_url]), campaign(["copy", postgres_url, "back"])]
    assert [(answer.status, seal in answer.out) for answer in said] == [(0, True)] * 2
    assert campaign("-c back.campaign seal").out.strip() == seal
    said.append(campaign(["copy", str(path), postgres_url]))
    assert "already exists" in said[-1].err
    assert PASSWORD not in str(said)
