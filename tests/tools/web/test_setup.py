"""Uploads with their previews, and the backup."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from campaign_ledger.domain.core import limits
from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.web import middleware

FILES = Path(__file__).parents[1] / "imports" / "files"
STAGES = Path(__file__).parents[2] / "stages"


@pytest.fixture
def upload(serve):
    served = serve("rules add genesys")
    gm = served.page("GM")

    def send(file, content=None, *, others=(), **query):
        first = (file.name, file.read_bytes()) if content is None else (file, content)
        files = [("file", it) for it in (first, *others)]
        return gm.client.post(gm.base + "upload", params=query, files=files, headers=gm.headers)

    send.served = served
    return send


@pytest.mark.parametrize(
    ("file", "kind", "line", "shown"),
    [
        (FILES / "party.csv", "import", "import {}", "Zoë Marsh"),
        (FILES / "adversaries.json", "import", "import {} veiled offstage", "Soak"),
        (FILES / "journal.md", "import", "import {}", "Undo takes"),
        (STAGES / "reckoning.toml", "import", "import {}", "Thaw (90)"),
        (STAGES / "holds.toml", "game", "rules add {}", "move"),
    ],
    ids=["party", "adversaries", "journal", "calendar", "game"],
)
def test_an_upload_is_previewed_and_then_does_what_the_command_line_does(
    upload, campaign, file, kind, line, shown
):
    terminal = upload.served.terminal
    seal, before = terminal.seal(), terminal.values()
    preview = upload(file, kind=kind)
    assert preview.is_success and shown in preview.text
    assert terminal.seal() == seal
    for _ in range(2):  # as when the first answer is lost
        assert upload(file, kind=kind, apply="once").is_success
    Ledger.create("other.campaign", rules="genesys").close()
    assert campaign(f"-c other.campaign {line.format(file.as_posix())}").status == 0
    with Ledger.open("other.campaign") as other:
        assert terminal.values() == other.values() != before
    terminal.undo()
    assert terminal.values() == before


def test_house_rules_are_loaded_and_no_later_line_can_read_a_file(upload):
    rules = b"[genesys]\nstarting-xp = 1\n"
    assert "starting-xp" in upload("ours.toml", rules, kind="house-rules").text
    upload.served.terminal.do("rules add progeny")
    file = STAGES / "house-rules.toml"
    assert upload(file, kind="house-rules", apply="1").is_success
    for dry_run in (False, True):
        answer = upload.served.do("GM", f'rules load "{file}"', dry_run=dry_run)
        assert "cannot be read from here" in answer.text


def test_the_choices_of_a_preview_count(upload):
    upload(FILES / "party.csv", only="rook, o'dell", players="secret", apply="1")
    with upload.served.terminal.reading() as reader:
        assert [(it.name, it.secret) for it in reader.state().active()] == [
            ("Rook", True),
            ("O'Dell", True),
        ]
    sheet = "name,player\nМара,Аня\n".encode("cp1251")
    assert "give its encoding under “Encoding”." in upload("party.csv", sheet).text
    assert "Мара" in upload("party.csv", sheet, encoding="cp1251").text


@pytest.mark.parametrize(
    ("name", "content", "kind", "cause"),
    [
        ("party.csv", b"", "import", "party.csv"),
        ("foes.json", b" " * (limits.JSON_BYTES + 1), "import", "too large: 10 MB"),
        ("foes.json", b"[" * 5000 + b"]" * 5000, "import", "deep"),
        ("game.toml", b"#" * (limits.RULE_FILE_BYTES + 1), "game", "too large: 1 MB"),
        ("game.toml", b"name = <i>", "game", "game.toml"),
        ("game.toml", b'name = "mine"', "import", "under Game"),
        ("game.toml", b'[[months]]\nname = "Thaw"', "game", "under Calendar"),
        ("all.jsonl", b"{}", "import", "whole campaign"),
        ("<i>'.xls", b"x", "import", "Save it as .xlsx"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_bad_file_is_refused_with_its_cause_and_records_nothing(
    upload, name, content, kind, cause
):
    seal = upload.served.terminal.seal()
    answer = upload(name, content, kind=kind, apply="1")
    assert answer.status_code == 422 and cause in answer.text
    assert tempfile.gettempdir() not in answer.text and "<i>" not in answer.text
    assert upload.served.terminal.seal() == seal


def test_several_files_of_one_kind_are_one_import_in_the_order_of_their_names(upload):
    others = [("2.csv", b"name\nAda\n"), ("notes.pdf", b"%PDF")]
    preview = upload("10.csv", b"name\nBo\n", others=others).text
    assert preview.index("Ada") < preview.index("Bo<") and "Passed over 1 file" in preview
    assert tempfile.gettempdir() not in preview
    assert "Two of the files" in upload("2.csv", b"name\nBo\n", others=others).text
    assert "different kinds" in upload(FILES / "adversaries.json", others=others).text


def test_notes_count_once_and_the_preview_says_what_players_will_see(upload):
    notes = [
        (f"Session {n}.md", f"# Session {n}\n\nThe tide rose {n} feet.\n".encode()) for n in (1, 2)
    ]
    assert "Players will see none of it" in upload(*notes[0], players="secret").text
    assert "Imported" in upload(*notes[0], others=notes[1:], apply="1").text
    for others in (notes[1:], ()):
        assert "Nothing in it is new" in upload(*notes[0], others=others).text
    assert not upload.served.terminal.find("tmp")


def test_an_upload_past_every_limit_or_with_no_file_is_refused(upload, monkeypatch):
    monkeypatch.setattr(middleware, "UPLOAD_BYTES", 1000)
    assert upload("party.csv", b" " * 1000).status_code == 413
    gm = upload.served.page("GM")
    assert "Choose one file" in gm.post("upload").text
    broken = gm.headers | {"Content-Type": "multipart/form-data; boundary=x"}
    assert gm.client.post(gm.base + "upload", content=b"junk", headers=broken).status_code == 400


@pytest.mark.parametrize(
    "name",
    ["../up.csv", "C:\\Users\\me\\party.csv", "*[1].csv", "é" * 300 + ".csv", "..", 'a"\0.csv'],
)
def test_any_name_of_a_file_is_read_and_leaves_nothing_behind(upload, name, tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    assert "Nim" in upload(name, b"name,player\nNim,Cy\n").text
    assert not list(folder.iterdir())


def test_a_downloaded_backup_is_the_whole_campaign(served, tmp_path):
    served.plant_secrets()
    answer = served.page("GM").get("backup")
    assert answer.headers["content-disposition"].endswith(".backup")
    (tmp_path / "kept.backup").write_bytes(answer.content)
    with Ledger.open(tmp_path / "kept.backup") as copy:
        assert copy.seal() == served.terminal.seal() and copy.verify().ok


def test_with_no_room_for_a_file_the_answer_names_the_cause(upload, tmp_path, monkeypatch):
    gm = upload.served.page("GM")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    too_large_for_memory = b"word " * 400_000
    for answer in (gm.get("backup"), upload("a.md", b"Hi"), upload("b.md", too_large_for_memory)):
        assert answer.status_code == 503 and "No such file or directory" in answer.text
        assert "gone" not in answer.text
    assert ["gone" in it for it in upload.served.reported] == [True] * 3


def test_a_damaged_campaign_gives_no_backup(served, tmp_path):
    gm = served.page("GM")
    with closing(sqlite3.connect(tmp_path / "harbour.campaign")) as file, file:
        file.execute("UPDATE journal SET state = CAST(replace(state, 'Alarm', 'Alert') AS BLOB)")
    assert gm.get("backup").status_code == 503
    assert served.reported[-1].startswith("The backup failed its check: The campaign is damaged")
