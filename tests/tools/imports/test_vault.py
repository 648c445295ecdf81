"""A vault's pages for people and places."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inline_snapshot import snapshot

from campaign_ledger.domain.core import limits
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger
from campaign_ledger.tools.imports import files, importer
from campaign_ledger.tools.imports.context import ImportOptions
from campaign_ledger.tools.imports.notes import properties

VAULT = {
    "Sessions/Session 1.md": (
        "## At [[Saltmarket]]\n\n[[Ada]] meets [[NPCs/Quill#Past|Quill]].\n\n"
        "A [[Lord Vex|stranger]] watches [the quay](../Places/Hidden%20Dock.md). [[Old Q]] nods."
    ),
    "NPCs/Quill.md": (
        '---\naliases: [Old Q]\njob: Smuggler\nhome: "[[Saltmarket]]"\ntags: [npc]\n---\n# Quill\n'
        "A **smuggler** in truth.\n\n## Past\n\nHe sank the *Heron*.\n\n> [!secret]\n> For pay."
    ),
    "NPCs/Lord Vex.md": "The killer.",
    "NPCs/NPCs.md": "Lord Vex is the killer.",
    "Places/Saltmarket.md": "---\npublish: true\n---\nA port on stilts. %%It is sinking.%%",
    "Places/Hidden Dock.md": "---\nlocation: [[Saltmarket]]\n---\nUnder the quay.",
    "Party/Ada.md": "---\nplayer: Sam\n---\nA secret heir.",
    "World/Lamp Guild.md": "---\ntype: Organisation\n---\nThey put out the light.",
    "Templates/NPC.md": "<% tp.file.title %>",
    "Ledger/Session 1.md": '---\ngenerator: "campaign-ledger"\n---\nExported.',
}


@pytest.fixture
def vault(folder):
    for name, text in VAULT.items():
        folder.write(f"vault/{name}", text)
    return folder


def test_pages_become_subjects_and_players_learn_only_what_sessions_show(vault):
    assert vault.run("import vault").out.replace("\\", "/") == snapshot("""\
vault/Party/Ada.md: the character Ada, known to players only by name.
vault/Places/Saltmarket.md: the place Saltmarket.
vault/NPCs/Quill.md: the NPC Quill, known to players only by name.
vault/Sessions/Session 1.md: “Session 1”, 1 scene.
vault/NPCs/NPCs.md: “NPCs”, 1 secret note.  [secret]
vault/NPCs/Lord Vex.md: the NPC Lord Vex.  [secret]
vault/Places/Hidden Dock.md: the place Hidden Dock.  [secret]
vault/World/Lamp Guild.md: the faction Lamp Guild.  [secret]
vault: 3 links under other words.  [secret]
vault/Ledger/Session 1.md: Passed over: it is a page of our own export.
vault/Templates/NPC.md: Passed over: it is a template.
vault/NPCs/NPCs.md: It is secret, because nothing says that it is a session.
Players will see 1 description, 1 session, 1 scene, 1 note, Ada, Saltmarket and Quill.
Imported 33 entries into a new campaign, it.campaign. To read it: log
""")
    assert vault.run("--as players log --all").out == snapshot("""\
#2  Ada joins the story, played by Sam.
#6  A new place: Saltmarket.
#7  About Saltmarket.
    A port on stilts.
#9  Session 1 begins.
#12  Quill joins the story as an NPC. Quill is off stage.
#17  Scene 1 begins: At Saltmarket. Location: Saltmarket.
#18  A note.
     Ada meets Quill.
     A stranger watches the quay. Old Q nods.
""")
    values = vault.values()
    wanted = {
        "quill.description": "A smuggler in truth.",
        "quill.fact.home": "Saltmarket",
        "hidden-dock.in": "Saltmarket",
        "lamp-guild.kind": "faction",
        "ada.player": "Sam",
    }
    assert {path: values[path] for path in wanted} == wanted
    shown = str(vault.values(players=True))
    assert [it for it in ("muggler", "Vex", "Dock", "Lamp", "heir", "sinking") if it in shown] == []


def test_a_published_page_keeps_a_secret_opening_and_its_long_properties(folder):
    top = f"---\npublish: true\nplot: {'It is sinking. ' * (limits.TEXT // 10)}\n---\n"
    folder.write("vault/Places/Port.md", f"{top}%%A trap.%%\n\n## Sights\n\nA port on stilts.")
    folder.take("vault")
    assert folder.stories(players=True) == ["A port on stilts."]
    assert all(it in "".join(folder.stories()) for it in ("A trap.", "It is sinking."))


def test_links_find_their_subjects_under_any_words(vault):
    vault.take("vault")
    assert "A stranger watches" in vault.run("about vex").out
    assert "A stranger watches" in vault.run("about hidden-dock").out
    assert "Ada meets Quill" in vault.run("--as players about quill").out
    assert "At Saltmarket" in vault.run("about saltmarket").out


def test_secret_hides_a_whole_vault(vault):
    assert vault.take("vault --secret")["visibility"] == "Players will see none of it."
    assert vault.take("vault")["entries"] == 0


def test_a_vault_imported_again_gives_only_what_changed(vault):
    vault.take("vault")
    assert vault.take("vault")["entries"] == 0
    vault.run("describe vex secret -- Typed at the table.")
    vault.run("rename lamp Wicks")
    before = len(vault.stories())
    vault.write("vault/NPCs/Quill.md", VAULT["NPCs/Quill.md"].replace("in truth", "no more"))
    vault.write("vault/NPCs/Lord Vex.md", "The victim.")
    vault.write("vault/World/Lamp Guild.md", "---\ntype: faction\n---\nThey light it.")
    vault.write("vault/Sessions/Session 2.md", "It is [[Lord Vex]]!")
    assert "Lord Vex, but these stay secret" in vault.remarks("vault")[-1][1]
    assert len(vault.stories()) == before + 4
    values = vault.values()
    assert values["quill.description"] == "A smuggler no more."
    assert values["lord-vex.description"] == "Typed at the table."
    assert "lamp-guild.name" not in values


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("02 - 👥 People/Minor/Orla.md", "", "character"),
        ("Locations/Port/NPCs/Orla.md", "", "character"),
        ("Locations/Orla/Orla.md", "", "place"),
        ("Orla.md", "---\nNoteIcon: npc\nsession: 3\n---\n", "character"),
        ("Orla.md", "---\ntags:\n  - Category/Settlement\n---\n", "place"),
        ("Orla.md", "#faction\n", "faction"),
        ("NPCs/Orla.md", "---\ntype: location\ndescription: Wet\n---\n", "place"),
        ("NPCs/Orla.md", "`iv-oracle:Name|4|Orla`\n", "character"),
    ],
)
def test_a_folder_a_property_or_a_tag_says_what_a_page_is(folder, name, text, kind):
    folder.write(f"v/{name}", f"{text}Tall.")
    folder.take("v")
    values = folder.values()
    assert (values.get("orla.kind", "character"), values["table.session"]) == (kind, 0)
    assert values["orla.description"].endswith("Tall.")


def test_a_page_joins_the_character_of_its_name_and_keeps_clear_of_others(folder):
    folder.write("v/Characters/Rook.md", "Afraid of bells.")
    folder.write("v/Places/Rook.md", "A crag.")
    folder.take("v party.csv")
    values = folder.values()
    assert (values["rook.brawn"], values["rook.description"]) == (2, "Afraid of bells.")
    assert values["rook-(place).description"] == "A crag."
    assert folder.take("v")["entries"] == 0


@pytest.mark.parametrize(
    ("name", "text", "sessions"),
    [
        ("Heroes/Chapter 1.md", "Dawn.", 1),
        ("Heroes/02.md", "Dawn.", 1),
        ("Characters/Nia/Dawn.md", "`iv-move:Strike|iron|1|2|0|3|4`", 1),
        ("Party/Inventory.md", "Rope.", 0),
    ],
)
def test_not_every_note_among_people_is_a_person(folder, name, text, sessions):
    folder.write(name, text)
    assert folder.take(name.partition("/")[0])["files"][0]["format"] == "iron-vault"
    assert folder.values()["table.session"] == sessions


def test_an_infobox_of_plugin_fields_is_no_description(folder):
    box = "> [!infobox]\n> # `=this.file.name`\n> ![[a.png]]\n> A | B\n> --|--\n> Age | `=this.age`"
    folder.take("NPCs/Orla.md", f"---\nage: 60\n---\n{box}\n\n## Profile\nTall.")
    assert (folder.stories(), folder.values()["orla.fact.age"]) == (["Tall."], "60")


def test_any_property_can_be_a_fact(folder):
    keys = ("description", "secret name", "subject", "waive", "as", "by", "json", "a.b=c", "年齢")
    folder.take("NPCs/Orla.md", "---\n" + "".join(f"{key}: x, y\n" for key in keys) + "---\n")
    assert sum(path.startswith("orla.fact.") for path in folder.values()) == len(keys)


LINES = [
    *("# Session 0", "## Session 1", "## Session 2: A", "### Session 2 prep", "**Session 3**"),
    *("## 2026-03-14", "# GM notes", "# Orla", "## [[Orla]]", "[[Orla|She]] and [[Port]].", ""),
    *(
        "---",
        "type: npc",
        "publish: true",
        "location: [[Port]]",
        "a: [",
        "%%",
        "> [!secret]",
        "#npc",
    ),
    *("- Rain.", "Sun. `iv-meter:Health|5|4`", "`iv-track-create:Vow`", "```", "|a|b|", "==="),
]
TEXTS = st.lists(st.sampled_from(LINES), max_size=12).map("\n".join)


@settings(max_examples=40)
@given(st.tuples(TEXTS, TEXTS, TEXTS, TEXTS), st.booleans())
def test_any_vault_imports_once_and_secret_hides_it(tmp_path, texts, secret):
    for name, text in zip(("log", "Session 4", "NPCs/Orla", "Places/Port"), texts, strict=True):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.md").write_text(text, "utf-8")
    found, _ = files.gather([str(tmp_path)])
    reading = importer.read(found, ImportOptions(secret=secret), SHIPPED_GAMES)
    with Ledger.create() as ledger:
        report = reading.into(ledger, dry_run=False)
        assert report.entries == sum(file.entries for file in report.files) > 0
        assert not secret or report.visibility == "Players will see none of it."
        assert reading.into(ledger, dry_run=False).entries == 0


def test_what_strays_among_numbered_sessions_or_beside_a_character_is_neither(folder):
    for name in ("Session 1", "Session 2", "Session 3", "Epilogue", "Dragon fight"):
        folder.write(f"v/Sessions/{name}.md", f"Of {name}.")
    folder.write("v/Sessions/Session Template.md", "# Session {{number}}")
    folder.write("v/Sessions/Session 4.excalidraw.md", "---\nexcalidraw-plugin: parsed\n---\nMap.")
    for name in ("Rook/Rook", "Rook/Dark past", "Marching order"):
        folder.write(f"v/PCs/{name}.md", f"Of {name}.")
    assert folder.take("v")["visibility"] == "Players will see 4 sessions, 4 notes and Rook."
    assert "Of Dragon fight." in "".join(folder.stories())
    assert "Of Epilogue." in folder.stories(players=True)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("null", []),
        ("[~, Null]", ["Null"]),
        (r'"\ud83c\udfb2"', ["🎲"]),
        *((it, [it]) for it in (r'"\ud83c"', r'"\U00110000"', r'"\UFFFFFFFF"')),
    ],
)
def test_a_property_that_a_program_wrote_is_read_as_it_was_meant(written, read):
    assert properties.read(f"aliases: {written}\nsecret: true") == {
        "aliases": read,
        "secret": ["true"],
    }
