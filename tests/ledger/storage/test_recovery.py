"""The `-journal` that a writer leaves when it dies in the middle of a commit."""

import shutil
import sys
from itertools import combinations
from pathlib import Path

import pytest

from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger, StorageError
from campaign_ledger.ledger.maintenance.copy import copy
from campaign_ledger.ledger.maintenance.salvage import salvage
from tests.ledger.conftest import STEP, contents, count, counted, files, played_on, sql, started
from tests.ledger.storage.children import UNPRIVILEGED, command

linux = pytest.mark.skipif(sys.platform != "linux", reason="sets its fault up in Linux's way")
PAGE = 4096
BEFORE, SCRIPT = 30, 14  # steps


class Commit:
    """A real commit of a script: the file before and after it, and its journal."""

    def __init__(self, path):
        started(path, BEFORE).close()
        self.path, self.before = path, path.read_bytes()
        kept = path.with_name("kept")
        with Ledger.open(path) as ledger:
            recorder = ledger.history.store.journal
            insert = recorder._insert_events

            def keep_journal(cursor, rows):
                insert(cursor, rows)
                kept.hardlink_to(f"{path}-journal")

            recorder._insert_events = keep_journal
            ledger.run(f"{STEP}\n" * SCRIPT)
        self.after, self.journal = path.read_bytes(), kept.read_bytes()
        kept.unlink()
        self.pages = [
            at
            for at in range(0, len(self.after), PAGE)
            if self.before[at : at + PAGE] != self.after[at : at + PAGE]
        ]

    def interrupt(self, written=None):
        """Leave the file with only those pages written: by default, all but the last."""
        self.path.write_bytes(self.before)
        with self.path.open("r+b") as file:
            for at in self.pages[:-1] if written is None else written:
                file.seek(at)
                file.write(self.after[at : at + PAGE])
        Path(f"{self.path}-journal").write_bytes(self.journal)


@pytest.fixture
def commit(tmp_path):
    return Commit(tmp_path / "game.campaign")


def test_whichever_pages_were_written_the_script_counts_whole_or_not_at_all(commit):
    assert len(commit.pages) >= 4
    for many in range(len(commit.pages) + 1):
        for written in combinations(commit.pages, many):
            commit.interrupt(written)
            expected = BEFORE + SCRIPT if many == len(commit.pages) else BEFORE
            assert counted(commit.path) == expected, written
            assert files(commit.path.parent) == [commit.path.name]


@linux
def test_a_program_that_has_it_open_recovers_from_another_that_was_killed(path):
    size = path.stat().st_size
    die_when_it_grows = (
        "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_DFL); "
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({size + PAGE}, {size + PAGE}))"
    )
    with Ledger.open(path) as ledger:
        done = command("-c", path, *STEP.split(), "--", "long " * 5000, first=die_when_it_grows)
        assert (done.returncode < 0, Path(f"{path}-journal").exists()) == (True, True)
        assert path.stat().st_size > size
        ledger.do(STEP)
    assert (files(path.parent), counted(path)) == ([path.name], 4)


def test_a_journal_whose_writer_died_before_its_commit_is_cleared_away(commit):
    commit.interrupt([])
    Path(f"{commit.path}-journal").write_bytes(bytes(12) + commit.journal[12:])
    assert counted(commit.path) == BEFORE
    assert contents(commit.path.parent) == {commit.path.name: commit.before}


@linux
@pytest.mark.parametrize("what", ["file", "folder"])
def test_a_read_only_campaign_is_read_as_it_was_before_the_commit(commit, what, tmp_path_factory):
    commit.interrupt()
    path, before = commit.path, contents(commit.path.parent)
    for each in list(path.parent.iterdir()) + [path.parent] * (what == "folder"):
        each.chmod(0o555)
    temporary = tmp_path_factory.mktemp("temporary")
    first = f"{UNPRIVILEGED}\nos.environ['TMPDIR'] = {str(temporary)!r}"
    assert command("-c", path, "get", "mara.meter.count", first=first).stdout == f"{BEFORE}\n"
    assert command("-c", path, "verify", first=first).returncode == 0
    assert "is read-only" in command("-c", path, *STEP.split(), first=first).stderr
    assert (contents(path.parent), files(temporary)) == (before, [])
    for each in (path, path.parent):
        each.chmod(0o755)
    assert command("-c", path, *STEP.split(), first=first).returncode == 0
    assert (files(path.parent), counted(path)) == ([path.name], BEFORE + 1)


@pytest.mark.parametrize("damaged", [False, True])
def test_salvage_leaves_out_the_unfinished_script_and_changes_neither_file(commit, damaged):
    commit.interrupt()
    if damaged:
        commit.path.write_bytes(bytes(100) + commit.path.read_bytes()[100:])
    before, saved = contents(commit.path.parent), commit.path.with_name("saved")
    assert salvage(commit.path, saved, SHIPPED_GAMES).whole != damaged
    assert counted(saved) == BEFORE
    saved.unlink()
    assert contents(commit.path.parent) == before


def replacement(commit, kind):
    other, start = commit.path.with_name("other"), commit.path.with_name("start")
    start.write_bytes(commit.before)
    if kind == "another campaign":
        started(other, BEFORE).close()
    elif kind == "an earlier copy":
        sql(start.rename(other), "DELETE FROM journal WHERE originator_version > 10")
    elif kind == "a backup":
        with Ledger.open(start) as ledger:
            ledger.do(STEP)
            copy(ledger.history.store, other, SHIPPED_GAMES)
    elif kind == "from version 1.0":
        sql(played_on(start, other, STEP), "PRAGMA journal_mode = WAL")
    else:
        played_on(start, other, f"{STEP}\n" * (1 if kind == "one entry later" else 100))
    start.unlink(missing_ok=True)
    return other


KINDS = [
    *("another campaign", "an earlier copy", "a backup"),
    *("from version 1.0", "one entry later", "much later"),
]


@pytest.mark.parametrize("kind", KINDS)
def test_a_journal_is_never_applied_to_a_file_that_took_the_name(commit, kind):
    other = replacement(commit, kind)
    expected, data = counted(other), other.read_bytes()
    commit.interrupt()
    shutil.copyfile(other, commit.path)
    assert salvage(commit.path, other.with_name("saved"), SHIPPED_GAMES).whole
    assert counted(other.with_name("saved")) == expected
    with Ledger.open(commit.path) as ledger:
        assert (count(ledger), commit.path.read_bytes()) == (expected, data)
        assert files(other.parent) == [commit.path.name, "other", "saved"]
        ledger.do(STEP)
    assert counted(commit.path) == expected + 1


def test_nor_to_a_damaged_one(commit):
    other = commit.path.with_name("other")
    with started(other) as ledger:
        for _ in range(20):
            ledger.do(STEP)
        seals = [row.hash for row in ledger.history.journal.rows()]
    commit.interrupt()
    commit.path.write_bytes(other.read_bytes()[:-PAGE])
    before = contents(other.parent)
    with pytest.raises(StorageError, match="campaign salvage"):
        Ledger.open(commit.path)
    assert contents(other.parent) == before
    assert salvage(commit.path, other.with_name("saved"), SHIPPED_GAMES).seal in seals[5:]


def test_a_file_that_was_moved_without_its_journal_can_be_given_it(campaign, commit):
    commit.interrupt()
    moved = commit.path.rename(commit.path.with_name("moved"))
    assert "is damaged" in campaign("-c moved status").err
    assert "game.campaign-journal already exists. It is part of" in campaign("init game").err
    Path("game.campaign-journal").rename("moved-journal")
    assert counted(moved) == BEFORE
