import shutil
from pathlib import Path

import pytest

from campaign_ledger.domain.core.errors import StorageError
from campaign_ledger.tools.exports import FORMATS
from campaign_ledger.tools.exports.save_file import save
from campaign_ledger.tools.terminal.screen import Screen
from tests.tools.exports.conftest import EVENING


@pytest.fixture(autouse=True)
def played(campaign):
    campaign("init salt.campaign")
    campaign("run -", EVENING)


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("name", [name for name, it in FORMATS.items() if not it.notes])
def test_a_file_a_pipe_and_json_get_the_same(campaign, name):
    answer = campaign(f"export {name} -o out --json").json
    assert answer == {"format": name, "file": "out", "kept": []}
    written = Path("out").read_bytes().decode()
    assert campaign(f"export {name}").out == written
    assert campaign(f"export {name} --json").json == {"format": name, "text": written}


@pytest.mark.parametrize("form", ["markdown", "obsidian"])
@pytest.mark.parametrize(
    "target",
    [
        *("salt.campaign", "salt.campaign-wal", "salt.campaign-shm", "./sub/../salt.campaign"),
        *("old.md", "old.md-wal", "old.md-journal", "old.zip", "new.CAMPAIGN", "linked.md"),
    ],
)
def test_a_campaign_is_never_overwritten(campaign, form, target):
    Path("sub").mkdir()
    for copy in ("old.md", "old.zip"):
        shutil.copy("salt.campaign", copy)
    Path("linked.md").hardlink_to("salt.campaign")
    before = folder()
    assert campaign(f"export {form} -o {target}").status == 2
    assert folder() == before


def test_nor_through_a_link_to_its_side_file(campaign):
    try:
        Path("link.md").symlink_to("salt.campaign-wal")
    except OSError:
        pytest.skip("This account may not make links.")
    assert "never overwrites" in campaign("export markdown -o link.md").err


def test_only_a_full_backup_replaces_a_full_backup(campaign):
    campaign("export jsonl -o kept.jsonl")
    before = folder()
    for slip in ("jsonl --as players", "play"):
        assert "is a full backup" in campaign(f"export {slip} -o kept.jsonl").err
    assert folder() == before
    campaign("note -- More.")
    assert campaign("export jsonl -o kept.jsonl").status == 0
    assert b"More." in folder()["kept.jsonl"]


def test_a_failure_leaves_the_older_file_and_no_other():
    def pieces():
        yield b"Half"
        raise OSError(28, "No space left on device")

    Path("out.md").write_bytes(b"Older")
    before = folder()
    with pytest.raises(StorageError, match=r"out\.md could not be written: No space left"):
        save(Path("out.md"), pieces())
    assert folder() == before


@pytest.mark.parametrize(
    ("line", "status", "says"),
    [
        ("export", 2, "recap             The last session"),
        ("export pdf", 2, "Choose from: html, recap"),
        ("export obsidian", 2, "export obsidian -o salt"),
        ("export html -o .", 2, "is a folder"),
        ("export html -o site/", 2, "is a folder"),
        ("export csv -o party.XLSX", 2, "Export it as party.csv"),
        ("export html -o no/where.html", 3, "its folder does not exist"),
        ("export html -o x --session 7", 2, "no entries for session 7: main has 2 sessions"),
        ("export jsonl -o x --session 1", 2, "takes no --session"),
        ("export jsonl -o x --branch main", 2, "takes no --branch"),
        ("export html -o x --branch lost", 2, 'no branch "lost"'),
    ],
)
def test_a_slip_is_named_and_writes_nothing(campaign, line, status, says):
    answer = campaign(line)
    assert (answer.status, answer.out) == (status, "") and says in answer.err
    assert list(folder()) == ["salt.campaign"]


def test_a_terminal_gets_no_page_and_no_control_codes(campaign, monkeypatch):
    campaign(["note", "--", "Red \x1b[31m"])
    assert "\x1b" in campaign("export play").out
    monkeypatch.setattr(Screen, "is_terminal", True)
    assert "Red \N{REPLACEMENT CHARACTER}[31m" in campaign("export play").out
    assert "-o salt.html" in campaign("export html").err
