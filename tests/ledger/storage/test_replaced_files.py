"""A campaign file that is copied, moved or replaced while a program has it open."""

import os
import shutil
import sqlite3
from contextlib import closing, contextmanager
from threading import Timer

import pytest

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger, StorageError
from campaign_ledger.ledger.history.checkpoints import EVERY
from campaign_ledger.ledger.maintenance.copy import copy
from campaign_ledger.ledger.maintenance.verify import verify
from campaign_ledger.ledger.storage import sqlite
from tests.ledger.conftest import STEP, contents, count, counted, files, played_on, sound, started

REFUSED = "replaced or restored while it was open.*stop campaign-ledger and start it again"
either_way = pytest.mark.parametrize("put", [shutil.copyfile, os.replace], ids=["cp", "mv"])


def substitute(path, kind):
    """A file to put in the place of `path`, once that has taken one more step."""
    other = path.with_name("other")
    if kind == "another campaign":
        with started(other, 3) as ledger:
            ledger.do(STEP)
    elif kind == "earlier":
        shutil.copy(path, other)
    elif kind.startswith("diverged"):
        played_on(path, other, "meter change mara count 2\n" * (100 if "far" in kind else 1))
    else:
        other.write_bytes({"text": b"Dear diary," * 500, "empty": b""}[kind])
    return other


@either_way
@pytest.mark.parametrize(
    "kind", ["earlier", "diverged", "diverged far", "another campaign", "text", "empty"]
)
def test_a_file_that_lacks_what_was_seen_is_neither_read_nor_written(path, kind, put):
    other = substitute(path, kind)
    with Ledger.open(path) as ledger:
        ledger.do(STEP)
        if kind in ("diverged", "another campaign"):  # all that SQLite itself compares
            assert path.read_bytes()[:100] == other.read_bytes()[:100]
        own = path.read_bytes()
        put(other, path)
        before = contents(path.parent)
        for use in (
            ledger.values,
            lambda: ledger.do(STEP),
            lambda: ledger.do("undo"),
            lambda: verify(ledger.history.store),
            lambda: copy(ledger.history.store, path.with_name("backup"), SHIPPED_GAMES),
        ):
            with pytest.raises(StorageError, match=REFUSED):
                use()
        assert contents(path.parent) == before
        path.write_bytes(own)
        ledger.do(STEP)
    assert counted(path) == 5


@either_way
@pytest.mark.parametrize("steps", [0, 1, EVERY + 20])
def test_play_goes_on_in_the_same_or_a_later_copy(path, put, steps):
    with Ledger.open(path) as ledger:
        ledger.do(STEP)
        put(played_on(path, path.with_name("other"), f"{STEP}\n" * steps), path)
        ledger.do(STEP)
        assert count(ledger) == 5 + steps
    assert counted(path) == 5 + steps


@pytest.mark.parametrize("what", ["file", "folder"])
def test_play_goes_on_when_what_was_moved_is_put_back(tmp_path, what):
    path = tmp_path / "games" / "game.campaign"
    path.parent.mkdir()
    moving = path if what == "file" else path.parent
    with started(path, 1) as ledger:
        moved = moving.rename(tmp_path / "moved")
        for use in (ledger.values, lambda: ledger.do(STEP)):
            with pytest.raises(StorageError, match=r"was moved.*Put the file back"):
                use()
        assert not moving.exists()
        moved.rename(moving)
        ledger.do(STEP)
    assert counted(path) == 2


def after(owner, name, action):
    """Do something once, just after the next call of a method."""
    method = getattr(owner, name)

    def call(*arguments, **options):
        delattr(owner, name)
        result = method(*arguments, **options)
        action()
        return result

    setattr(owner, name, call)


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open file be replaced")
@either_way
@pytest.mark.parametrize("moment", ["decided", "inserted", "read"])
def test_a_file_that_is_replaced_in_the_middle_of_a_request_stays_whole(path, put, moment):
    other = substitute(path, "diverged far")
    data = other.read_bytes()
    with Ledger.open(path) as ledger:
        ledger.do(STEP)
        owner, name = {
            "decided": (ledger.history.journal, "stage"),
            "inserted": (ledger.history.store.journal, "_insert_events"),
            "read": (ledger.history.store.journal, "_select"),
        }[moment]
        after(owner, name, lambda: put(other, path))
        with pytest.raises(StorageError, match=REFUSED):
            ledger.do(STEP)
    assert (path.read_bytes(), set(files(path.parent)) - {"other"}) == (data, {path.name})


def test_a_file_that_is_only_touched_in_the_middle_of_a_write_takes_it_once(path):
    with Ledger.open(path) as ledger:
        after(ledger.history.store.journal, "_insert_events", lambda: os.utime(path, (0, 0)))
        ledger.do(STEP)
    assert counted(path) == 4


@either_way
def test_no_checkpoint_or_backup_comes_of_a_file_that_was_put_there_after_the_commit(path, put):
    other = substitute(path, "another campaign")
    data = other.read_bytes()
    with Ledger.open(path) as ledger:
        after(ledger.history.journal, "commit", lambda: put(other, path))
        (warning,) = ledger.run("session start\n" + f"{STEP}\n" * EVERY + "session end").warnings
    assert "replaced or restored" in warning
    assert (path.read_bytes(), files(path.with_name("game.campaign-backups"))) == (data, [])


def test_a_long_last_row_is_told_from_another_of_its_length(path):
    line = f"{STEP} -- {'So it went. ' * 2000}"
    other = played_on(path, path.with_name("other"), line)
    with Ledger.open(path) as ledger:
        ledger.do(line)
        assert count(ledger) == 4
        shutil.copyfile(other, path)
        with pytest.raises(StorageError, match=REFUSED):
            ledger.do(STEP)


def write_without_waiting(path):
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
        database.execute("BEGIN EXCLUSIVE")
    with Ledger.open(path) as ledger:
        ledger.run(f"{STEP}\n" * 20)


def test_no_lock_is_held_between_the_pages_of_a_long_read(path):
    with Ledger.open(path) as ledger:
        ledger.run(f"{STEP}\n" * 1100)
        rows = ledger.history.journal.chained(0, "")
        next(rows)
        write_without_waiting(path)
        assert len(list(rows)) == 5 + 1100 + 20


@pytest.mark.parametrize("writes", [1, 3])
def test_others_write_in_the_middle_of_the_check_of_pages(path, monkeypatch, writes):
    unlocked, done = sqlite.unlocked, []

    @contextmanager
    def interrupted(file):
        turn = len(done)

        def write():
            if len(done) == turn < writes:
                done.append(other.run(f"{STEP}\n" * 20))

        with unlocked(file) as database:
            database.execute("SELECT 1 FROM sqlite_master").fetchall()
            database.set_progress_handler(write, 1)
            yield database

    with Ledger.open(path) as ledger, Ledger.open(path) as other:
        monkeypatch.setattr(sqlite, "unlocked", interrupted)
        sound(ledger)
        assert count(ledger) == 3 + 20 * writes


def test_a_commit_waits_for_a_reader_to_finish(path):
    with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM journal").fetchall()
        with Ledger.open(path) as ledger:
            after(
                ledger.history.store.journal, "_insert_events", Timer(0.05, reader.rollback).start
            )
            ledger.do(STEP)
    assert counted(path) == 4
