"""Files from version 1.0, which are in WAL mode and may have a `-wal` beside them."""

import shutil
import sys
from pathlib import Path

import pytest

from campaign_ledger.ledger import Ledger, StorageError
from tests.ledger.conftest import STEP, contents, count, counted, files, played_on, sql, started
from tests.ledger.storage.children import UNPRIVILEGED, children, command
from tests.ledger.storage.old_version import old_version


def mode(path):
    return sql(path, "PRAGMA journal_mode")[0][0]


def crash(path, steps):
    with old_version(path) as old:
        old.record(f"{STEP}\n" * steps)
        old.kill()


def test_looking_leaves_it_as_it_is_and_the_first_entry_ends_wal_mode(campaign, path):
    sql(path, "PRAGMA journal_mode = WAL")
    before = contents(path.parent)
    for line in ("status", "verify", "log", f"{STEP} --dry-run", "export jsonl"):
        assert campaign(line).status == 0
    assert contents(path.parent) == before
    assert campaign(STEP).status == 0
    assert (files(path.parent), mode(path), counted(path)) == ([path.name], "delete", 4)


@pytest.mark.parametrize("index", [True, False], ids=["with -shm", "without -shm"])
@pytest.mark.parametrize("steps", [1, 60])
def test_a_leftover_log_is_taken_in(path, steps, index):
    crash(path, steps)
    if not index:
        Path(f"{path}-shm").unlink()
    assert (counted(path), files(path.parent)) == (3 + steps, [path.name])


@pytest.mark.skipif(sys.platform != "linux", reason="sets its fault up in Linux's way")
@pytest.mark.parametrize("what", ["file", "folder"])
@pytest.mark.parametrize("left", ["-wal -shm", "-wal", ""])
def test_a_read_only_one_is_read_with_its_log(path, what, left):
    crash(path, 60)
    if not left:
        sql(path, "PRAGMA wal_checkpoint")
    elif "-shm" not in left:
        Path(f"{path}-shm").unlink()
    before = contents(path.parent)
    for each in list(path.parent.iterdir()) + [path.parent] * (what == "folder"):
        each.chmod(0o555)
    assert command("-c", path, "get", "mara.meter.count", first=UNPRIVILEGED).stdout == "63\n"
    assert command("-c", path, "verify", first=UNPRIVILEGED).returncode == 0
    assert "is read-only" in command("-c", path, *STEP.split(), first=UNPRIVILEGED).stderr
    assert contents(path.parent) == before
    for each in (path, path.parent):
        each.chmod(0o755)
    assert command("-c", path, *STEP.split(), first=UNPRIVILEGED).returncode == 0
    assert (files(path.parent), counted(path)) == ([path.name], 64)


def test_both_versions_write_while_the_old_one_has_it_open(path):
    with Ledger.open(path) as ledger:
        with old_version(path) as old:
            for turn in range(1, 4):
                assert old.record(STEP) == 5 + 2 * turn
                ledger.do(STEP)
                assert counted(shutil.copy(path, path.with_name("copy"))) == 3 + 2 * turn
            assert counted(path) == 9
        ledger.do(STEP)
        assert (files(path.parent), mode(path), count(ledger)) == (
            ["copy", path.name],
            "delete",
            10,
        )


def test_eight_writers_begin_on_one_at_once(path):
    crash(path, 1)
    with children(path, 8) as writers:
        for child in writers:
            child.send(*[STEP] * 10)
        assert [child.finish() for child in writers] == [["recorded"] * 10] * 8
    assert (files(path.parent), mode(path), counted(path)) == ([path.name], "delete", 84)


@pytest.mark.parametrize("wal", [True, False], ids=["an old file", "a new file"])
@pytest.mark.parametrize("kind", ["another campaign", "diverged", "diverged far"])
def test_a_log_is_never_applied_to_a_file_that_took_the_name(campaign, path, kind, wal):
    other = path.with_name("other")
    if kind == "another campaign":
        started(other, 10).close()
    else:
        played_on(path, other, f"{STEP}\n" * (100 if "far" in kind else 7))
    expected = counted(other)
    if wal:
        sql(other, "PRAGMA journal_mode = WAL")
    crash(path, 5)
    first = path.rename(path.with_name("first"))
    other.rename(path)
    before = contents(path.parent)
    for line in ("status", STEP, "verify", "salvage new"):
        answer = campaign(line)
        assert (answer.status, "move game.campaign-wal away" in answer.err) == (3, True), line
    assert contents(path.parent) == before
    Path(f"{path}-wal").rename(f"{first}-wal")
    assert (counted(path), counted(first)) == (expected, 8)


def test_one_that_is_replaced_while_open_is_not_even_taken_out_of_wal_mode(path):
    other = path.with_name("other")
    started(other, 3).close()
    for each in (path, other):
        sql(each, "PRAGMA journal_mode = WAL")
    with Ledger.open(path) as ledger:
        commit = ledger.history.journal.commit
        ledger.history.journal.commit = lambda unless: shutil.copyfile(other, path) and commit()
        with pytest.raises(StorageError, match="replaced or restored"):
            ledger.do(STEP)
    assert contents(path.parent) == dict.fromkeys([path.name, "other"], other.read_bytes())


def test_the_demo_does_not_replace_a_file_that_the_old_version_has_open(campaign, tmp_path):
    campaign("demo")
    with old_version(tmp_path / "demo.campaign"):
        assert "is open in another program" in campaign("demo").err
