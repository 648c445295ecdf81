import os
import re
import sys
from pathlib import Path

import pytest
from inline_snapshot import snapshot

ALL = "journal.md adversaries.json party.csv"


def campaigns():
    return sorted(path.name for path in Path().iterdir() if ".campaign" in path.name)


def test_with_no_campaign_one_is_made_and_named_for_the_file(folder, campaign):
    assert campaign("import journal.md").out == snapshot("""\
journal.md: “The salt road”, 2 scenes, 3 rolls, 3 meter changes, 3 clock changes, 1 secret note.
Players will see 1 session, 2 scenes, 3 notes, 2 clocks, 3 rolls and Inès.
Imported 22 entries into a new campaign, journal.campaign. To read it: log
""")
    assert campaigns() == ["journal.campaign"]
    assert campaign("import party.csv --rules genesys").out == snapshot("""\
party.csv: 3 characters.
Players will see 2 notes, the Genesys rules, Zoë Marsh, Rook and O'Dell.
Imported 7 entries into journal.campaign. To take it back: undo
""")
    assert campaigns() == ["journal.campaign"]


def test_a_dry_run_makes_and_changes_nothing(folder):
    planned = folder.take(f"{ALL} --dry-run")
    assert campaigns() == []
    assert folder.take(ALL) == planned | {"recorded": True}
    seal = folder.run("seal").out
    assert folder.take("more.csv --dry-run", "name\nIvo")["entries"] == 2
    assert folder.run("seal").out == seal


def test_one_bad_file_stops_them_all(folder):
    folder.write("bad.csv", "name,brawn\nIvo,strong")
    assert "bad.csv:2: Ivo: brawn" in folder.failure(f"{ALL} bad.csv")
    assert campaigns() == []
    folder.take("journal.md")
    assert "nothing was imported" in folder.failure("adversaries.json bad.csv")


def test_the_same_files_add_nothing_until_their_import_is_undone(folder):
    entries = folder.take(ALL)["entries"]
    values, seal = folder.values(), folder.run("seal").out
    assert folder.take(ALL)["entries"] == 0
    assert folder.run("seal").out == seal
    folder.run("undo")
    assert folder.stories() == []
    assert folder.take(ALL)["entries"] == entries
    assert folder.values() == values


def test_a_branch_from_before_an_import_can_have_it_too(folder):
    folder.run("init")
    folder.run("note -- First.")
    entries = folder.take("journal.md")["entries"]
    folder.run("branch other at=1")
    assert folder.take("journal.md")["entries"] == entries


@pytest.mark.parametrize("name", ALL.split())
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_copy_saved_another_way_is_the_same_thing(folder, name, encoding):
    folder.take(name)
    copy = folder.read(name).replace("\n", "\r\n").encode(encoding)
    assert folder.take("copy.txt", copy)["entries"] == 0


def test_a_folder_is_read_in_natural_order_and_later_gives_only_its_new_file(folder):
    for name in ("10", "3", "02", ".trash/4"):
        folder.write(f"vault/{name}.md", f"Day {name}.")
    folder.write("vault/map.png", b"\0")
    folder.write("vault/Hero.md", "---\niron-vault-kind: character\n---\nA sheet.")
    assert folder.remarks("vault") == snapshot(
        [
            (0, "Passed over 1 file of other kinds: map.png."),
            (0, "Passed over: it is the plugin's character note, not a journal."),
        ]
    )
    folder.write("vault/11.md", "Day 11.")
    folder.take("vault")
    assert folder.stories() == ["Day 02.", "Day 3.", "Day 10.", "Day 11."]
    assert folder.values()["table.session"] == 4


def test_a_pattern_is_expanded_where_no_shell_has(folder):
    assert [file["file"] for file in folder.take("*.json")["files"]] == ["adversaries.json"]


def test_players_cannot_import_nor_see_the_name_of_a_file(folder):
    assert folder.run("--as players import party.csv").status == 1
    folder.take("traitor.csv", "name\nIvo")
    assert "traitor" in folder.run("log").out
    assert "traitor" not in folder.run("--as players log").out


@pytest.mark.parametrize(
    ("words", "text", "cause"),
    [
        ("gone.md", None, "There is no file gone.md"),
        ("x" * 300, None, "xxx"),
        ("a.play", "note -- Hi", "campaign run"),
        ("a.ods", "PK\x03\x04", "Save it as .xlsx"),
        ("a.xlsx", "PK\x03\x04", "is damaged"),
        ("a.backup", "SQLite format 3\0", "campaign copy FILE NEW"),
        ("a.html", "<p>rank,name,file</p>", "is not recognised"),
        ("a.txt", "Dear diary", "is not recognised"),
        ("a.md", "A\0B and more", "line 1 holds a NUL"),
        ("journal.md party.csv --offstage", None, "offstage is only for adversaries"),
        ("party.csv --who Ivo", None, "who is only for Iron Vault"),
        ("party.csv --branch side", None, "no branch side"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_imported_is_refused_with_its_cause(folder, words, text, cause):
    assert cause in folder.failure(words, text)


OTHER_KINDS = {
    "player.json": '{"Name": "Ada", "Characteristics": {"Brawn": 2}, "WoundThreshold": 18}',
    "traits.json": '{"name": "Ada", "characteristics": {"ideal": "Freedom"}}',
    "skills.json": '[{"name": "Ada", "skill": "Brawl"}]',
    "settings.json": '{"theme": "dark"}',
    "number.json": "3",
    "rolls.csv": "Episode,Character,Type of Roll,Total Roll\n1,Ada,Stealth,17\n1,Ada,Insight,9",
    "one-roll.csv": "Date,Name,Roll\n2026-03-14,Ada,17",
    "weather.csv": "Day,Sky\n1,Rain",
    "notes.docx": "PK\x03\x04",
    "vault.zip": "PK\x03\x04",
}


@pytest.mark.parametrize("name", OTHER_KINDS)
def test_a_file_of_another_kind_is_refused_with_what_is_read(folder, name):
    assert "import reads session notes" in folder.failure(name, OTHER_KINDS[name])


def test_in_a_folder_a_file_of_another_kind_is_passed_over(folder):
    for name, text in OTHER_KINDS.items():
        folder.write(f"all/{name}", text)
    assert "import reads session notes" in folder.failure("all")
    folder.write("all/party.csv", "name\nIvo")
    report = folder.take("all")
    assert (len(report["files"]), len(report["remarks"])) == (1, 9)


def test_the_examples_of_the_manual_import(folder):
    manual = (Path(__file__).parents[3] / "docs" / "your-notes.md").read_text("utf-8")
    for name, start in (("notes.md", "## Session"), ("a.csv", "Name,"), ("b.csv", "Item,")):
        folder.write(name, re.search(f"```.*\n({start}[^`]*)", manual)[1])
    report = folder.take("notes.md a.csv b.csv")
    assert report["visibility"] == snapshot(
        "Players will see 2 sessions, 3 notes, 3 items, the Genesys rules, Rook, Bag of holding and Party stash."
    )
    assert "rope" not in " ".join(folder.stories(players=True))


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere a file's name is always Unicode")
def test_json_names_a_file_whose_name_is_not_unicode(campaign):
    Path("notes").mkdir()
    path = Path("notes", os.fsdecode(b"Sesi\xf3n 1.md"))
    path.write_bytes(b"\0")
    assert "Sesi?n 1.md" in campaign("import notes --json").err
    path.write_text("They meet.")
    answer = campaign("import notes --json").json
    assert answer["recorded"] and answer["files"][0]["file"] == "notes/Sesi?n 1.md"
