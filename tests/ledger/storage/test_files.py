"""Files that are full, locked, read-only, foreign, moved or awkwardly named."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from campaign_ledger.ledger import Ledger, LedgerError, StorageError
from campaign_ledger.ledger.files.text import read_text
from campaign_ledger.tools.imports.files import gather
from tests.ledger.conftest import STEP, count, counted, files, sql, started
from tests.ledger.storage.children import UNPRIVILEGED, children, command

linux = pytest.mark.skipif(sys.platform != "linux", reason="sets its fault up in Linux's way")


@pytest.mark.parametrize("line", [STEP, "status", "verify", "redo", "strike 3"])
def test_a_clean_exit_leaves_one_file(path, line):
    command("-c", path, *line.split())
    assert files(path.parent) == [path.name]


def test_the_file_alone_is_whole_after_an_exit_while_another_has_it_open(path):
    with children(path):
        assert command("-c", path, *STEP.split()).returncode == 0
        copied = shutil.copy(path, path.with_name("copied"))
    assert counted(copied) == 4


@pytest.mark.parametrize("side", ["", "-shm"])
@pytest.mark.parametrize("read", [read_text, lambda path: gather([str(path)])])
def test_taking_the_open_campaign_for_a_text_file_loses_no_entry(path, read, side):
    with Ledger.open(path) as ledger:
        with pytest.raises(LedgerError, match="is a campaign"):
            read(Path(f"{path}{side}"))
        for _ in range(2):
            assert command("-c", path, *STEP.split()).returncode == 0
            ledger.do(STEP)
    assert counted(path) == 7


def test_the_open_campaign_is_known_by_any_name_but_only_while_it_is_open(path):
    linked = path.with_name("linked.play")
    linked.hardlink_to(path)
    with Ledger.open(path) as ledger, pytest.raises(LedgerError, match="is a campaign"):
        read_text(linked)
    path.write_text("note -- Now a script.")
    assert ledger.history.store.closed
    assert read_text(path).content == "note -- Now a script."


@pytest.mark.parametrize("name", ["notes-shm", "notes-wal", "notes-journal", "notes"])
def test_a_text_file_named_like_a_side_file_is_read(campaign, path, name):
    for each in {name, "notes-shm"}:
        path.with_name(each).write_text(STEP)
    assert campaign(f"run {name}").status == 0
    assert counted(path) == 4


def test_the_notes_that_macos_keeps_beside_a_file_are_no_campaign(campaign, tmp_path):
    for name in ("._demo.campaign", "._game.campaign"):
        (tmp_path / name).write_bytes(b"\0\5\x16\7" + bytes(4092))
    (tmp_path / "folder.campaign").mkdir()
    assert "There is no campaign in this folder" in campaign("status").err
    Path("party.csv").write_text("name,coin\nIvo,3")
    assert campaign("import party.csv --json").json["created"]
    Path("party.campaign").unlink()
    assert " -c " not in campaign("demo").out
    Path("demo.campaign").unlink()
    assert " -c " not in campaign("init game").out
    assert campaign("status").status == 0
    assert "now has two campaigns" in campaign("copy game.campaign other").out
    assert "campaigns: game.campaign and other.campaign." in campaign("status").err


def test_a_commit_waits_for_the_disk_itself_and_leaves_no_wal_mode(path):
    with Ledger.open(path) as ledger:
        recorder = ledger.history.store.journal
        insert, found = recorder._insert_events, {}

        def look(cursor, rows):
            for name in ("fullfsync", "synchronous", "journal_mode"):
                found[name] = cursor.execute(f"PRAGMA {name}").fetchone()[0]
            insert(cursor, rows)

        recorder._insert_events = look
        ledger.do(STEP)
    assert found == {"fullfsync": 1, "synchronous": 3, "journal_mode": "delete"}


@linux
def test_on_macos_a_new_files_name_waits_for_the_disk_itself(tmp_path, monkeypatch):
    import fcntl

    calls = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", lambda it, what: calls.append((os.fstat(it).st_ino, what)))
        Ledger.create(tmp_path / "game.campaign").close()
    assert calls == [(tmp_path.stat().st_ino, 51)]


def test_looking_does_not_change_the_file(path, campaign):
    before = path.read_bytes(), path.stat().st_mtime_ns
    for line in ("status", "verify", "log", f"{STEP} --dry-run", "backup kept.backup"):
        assert campaign(line).status == 0
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before


@pytest.mark.parametrize(
    "name",
    [
        "salt and glass",
        "what?mode=memory",
        "#1",
        "100%25 %",
        "Ærø é 東京",
        "it's;&=",
        ":memory:",
        "file:x",
        "Act 2: meet @ dawn",
        "postgres",
        "x" * 150,
        os.fsdecode(b"latin\xe9") if sys.platform == "linux" else "latin",
    ],
)
def test_an_awkward_name_is_just_a_name(campaign, tmp_path, monkeypatch, name):
    if os.name == "nt" and (set(name) & set("?:") or len(name) > 100):
        pytest.skip("Windows has no such names")
    (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / name)
    file = f"{name}.campaign"
    started(file).close()
    assert campaign(["-c", file, *STEP.split()]).status == 0
    assert campaign("session start").status == campaign("backup kept.backup").status == 0
    assert "Note" not in campaign("session end").out
    assert counted(file) == counted("kept.backup") == 1
    assert set(files(Path())) == {file, f"{file}-backups", "kept.backup"}


@pytest.mark.parametrize("name", ["missing", "no/folder", "", "a\0b", "x" * 5000, "~nobody-here/x"])
def test_a_path_that_leads_nowhere_makes_nothing(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    for use in [Ledger.open] + [Ledger.create] * (name != "missing"):
        with pytest.raises(LedgerError):
            use(name)
    assert files(tmp_path) == []


@pytest.mark.parametrize("content", [b"", b"S", b"Dear diary," * 500, "database"])
def test_a_foreign_file_is_left_untouched(campaign, tmp_path, content):
    path = tmp_path / "other.campaign"
    if content == "database":
        sql(path, "CREATE TABLE journal (entry)")
    else:
        path.write_bytes(content)
    before = path.read_bytes()
    for line in ("status", "session start", "verify", "salvage new", "backup new"):
        answer = campaign(line)
        assert (answer.status, "is not a campaign file" in answer.err) == (3, True)
    assert "already exists" in campaign("init other").err
    assert (files(tmp_path), path.read_bytes()) == ([path.name], before)


def test_a_newer_file_is_neither_read_nor_salvaged(campaign, path):
    sql(path, "UPDATE journal SET topic = 'campaign-ledger/2' WHERE originator_version = 5")
    before = path.read_bytes()
    for line in ("status", STEP, "verify", "salvage new", "backup new"):
        answer = campaign(line)
        assert (answer.status, "upgrade campaign-ledger" in answer.err) == (3, True)
    assert (files(path.parent), path.read_bytes()) == ([path.name], before)


@pytest.mark.parametrize("whole", [False, True])
def test_a_locked_file_is_reported_and_works_again(path, monkeypatch, whole):
    monkeypatch.setattr("campaign_ledger.ledger.storage.sqlite.LOCK_SECONDS", 0.05)
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute(f"PRAGMA locking_mode = {'EXCLUSIVE' if whole else 'NORMAL'}")
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StorageError, match="locked by another"), Ledger.open(path) as ledger:
            assert count(ledger) == 3
            ledger.do(STEP)
    with Ledger.open(path) as ledger:
        ledger.do(STEP)
    assert counted(path) == 4


@linux
@pytest.mark.parametrize("what", ["file", "folder"])
@pytest.mark.parametrize("killed", [False, True])
def test_a_read_only_campaign_is_read_and_can_later_be_written(path, what, killed):
    with children(path) as (writer,):
        writer.send(STEP)
        assert writer.answer() == "recorded"
        writer.process.kill() if killed else writer.finish()
    frozen = list(path.parent.iterdir()) + [path.parent] * (what == "folder")
    before = files(path.parent)
    for each in frozen:
        each.chmod(0o555)
    assert command("-c", path, "get", "mara.meter.count", first=UNPRIVILEGED).stdout == "4\n"
    refused = command("-c", path, *STEP.split(), first=UNPRIVILEGED)
    assert (refused.returncode, "is read-only" in refused.stderr) == (3, True)
    assert files(path.parent) == before
    for each in (path, path.parent):
        each.chmod(0o755)
    assert command("-c", path, *STEP.split(), first=UNPRIVILEGED).returncode == 0
    assert (files(path.parent), counted(path)) == ([path.name], 5)


@linux
def test_what_may_not_be_read_or_made_is_reported(path):
    path.chmod(0)
    path.parent.chmod(0o555)
    for words in (["-c", path, "status"], ["init", path.with_name("new")]):
        done = command(*words, first=UNPRIVILEGED)
        assert done.returncode == 3
        assert "Permission denied" in done.stderr or "Check that you may read" in done.stderr
    path.parent.chmod(0o755)


@linux
@pytest.mark.parametrize("most", [0, 40_000])
def test_a_file_that_may_not_grow(path, most):
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({most}, {most}))"
    done = command("-c", path, *STEP.split(), "--", "long " * 15_000, first=limit)
    assert (done.returncode, "the disk is full" in done.stderr) == (3, True)
    assert counted(path) == 3


@linux
def test_a_disk_that_fills_at_any_moment(tmp_path):
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = 'mount -t tmpfs -o size=1m tmpfs "$0"'
    if not shutil.which("unshare") or subprocess.run([*private, mount, tmp_path]).returncode:
        pytest.skip("needs to mount a small disk in a namespace of its own")
    script = Path(__file__).with_name("full_disk.py")
    done = subprocess.run(
        [*private, f'{mount} && "$1" "$2" "$0"', tmp_path, sys.executable, script],
        capture_output=True,
        text=True,
    )
    assert done.stderr == ""
    assert done.stdout == "['no backup: True', 'no copy: True', 'no entry: True']\n"


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open file be moved")
def test_a_file_that_is_moved_while_open_keeps_its_entries_and_takes_no_more(path):
    with Ledger.open(path) as ledger:
        ledger.do(STEP)
        moved = path.rename(path.with_name("moved"))
        with pytest.raises(StorageError, match=r"was moved.*Put the file back"):
            ledger.do(STEP)
    assert counted(moved) == 4


def test_a_new_file_on_a_disk_without_links(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    started(tmp_path / "stick.campaign", 1).close()
    assert (files(tmp_path), counted(tmp_path / "stick.campaign")) == (["stick.campaign"], 1)
