"""Python uses whichever SQLite the computer has. These stand in for the ones that differ."""

import shutil
import sqlite3

import pytest

from campaign_ledger.ledger import Ledger, StorageError
from campaign_ledger.ledger.history.index.search import Search
from tests.ledger.conftest import STEP, counted, sql, started
from tests.ledger.storage.test_recovery import BEFORE, Commit

NOTES = "note -- A brass key.\n" + "note -- Rain.\n" * Search.size


@pytest.fixture
def rewritten(monkeypatch):
    """From this call on, SQLite is given each statement with one text in place of another."""

    def rewrite(old, new):
        class Cursor(sqlite3.Cursor):
            def execute(self, statement, values=()):
                return super().execute(statement.replace(old, new), values)

        class Connection(sqlite3.Connection):
            def cursor(self):
                return super().cursor(Cursor)

            def execute(self, statement, values=()):
                return self.cursor().execute(statement, values)

        connect = sqlite3.connect
        monkeypatch.setattr(
            sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Connection)
        )

    return rewrite


def test_a_crash_is_recovered_from_in_the_defensive_mode_of_macos(tmp_path, rewritten):
    commit = Commit(tmp_path / "game.campaign")
    commit.interrupt()
    assert commit.path.stat().st_size < len(commit.after)
    rewritten("PRAGMA writable_schema", "PRAGMA ignored")
    assert counted(commit.path) == BEFORE


def test_a_backup_outlives_a_stale_journal_where_a_search_index_cannot_be_checked(
    tmp_path, rewritten
):
    other = tmp_path / "other"
    with started(other, 2) as ledger:
        ledger.run(NOTES)
        ledger.find("brass")
    commit = Commit(tmp_path / "game.campaign")
    commit.interrupt()
    shutil.copyfile(other, commit.path)
    rewritten(
        "PRAGMA integrity_check",
        "SELECT 'unable to validate the inverted index for FTS5 table main.index_search_gm: "
        "attempt to write a readonly database' --",
    )
    assert counted(commit.path) == 2


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("missing", ["fts5", "json_", "MATCH"])
def test_search_needs_no_extension(path, rewritten, missing, indexed):
    with Ledger.open(path) as ledger:
        ledger.run(NOTES)
        if indexed:
            ledger.find("brass")
    rewritten(missing, "missing")
    with Ledger.open(path) as ledger:
        ledger.run(f"{NOTES}{STEP}")
        assert [it.story for it in ledger.find("brass")] == ["A brass key."] * 2
    assert counted(path) == 4


def test_a_turn_is_given_up_where_true_is_no_keyword(path, rewritten):
    rewritten("TRUE", "no_such_column")
    with Ledger.open(path) as ledger:
        stream = ledger.history.store.turn_stream
        sql(path, "INSERT INTO checkpoints VALUES (?, 1, 'turn', x'00')", stream)
        ledger.history.store.drop_notes(stream)
    assert sql(path, "SELECT * FROM checkpoints WHERE originator_id = ?", stream) == []


def test_a_sqlite_that_is_too_old_is_not_taken_for_damage(path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    for attempt in (lambda: Ledger.open(path), lambda: Ledger.create(path.with_name("new"))):
        with pytest.raises(StorageError, match=r"needs SQLite 3\.12 or later"):
            attempt()
    assert list(path.parent.iterdir()) == [path]
