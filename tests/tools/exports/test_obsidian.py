import os
import posixpath
import re
import struct
from pathlib import Path

import pytest
import yaml

from campaign_ledger.domain.core.errors import StorageError
from campaign_ledger.tools.exports.save_folder import LIST, save_folder
from tests.tools.exports.conftest import AWKWARD, EVENING, export, unzipped

MARA = Path("vault/Characters/Mara.md")


def properties(note):
    return yaml.safe_load(note.split("---\n")[1])


def linked(path, note):
    """The files that a note links to, in whatever vault: no link is left to a search by name."""
    note = re.sub("(?m)^aliases: .*", "", note)
    targets = re.findall(r"(?<!\\)\[\[([^\[|\]]*)", note.replace('["[[', "[["))
    assert all(it.startswith(("./", "../")) for it in targets)
    named = (it if "." in posixpath.basename(it) else f"{it}.md" for it in targets)
    return {posixpath.normpath(posixpath.join(posixpath.dirname(path), it)) for it in named}


def files(folder="vault"):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


@pytest.fixture
def vault(campaign):
    campaign("init salt.campaign")
    campaign("run -", EVENING)
    assert campaign("export obsidian -o vault").status == 0


def test_there_is_a_linked_note_for_each_session_and_character(evening):
    notes = unzipped(export(evening, "obsidian"))
    assert properties(notes["Sessions/Session 1 - Low tide.md"]) == {
        "generator": "campaign-ledger",
        "type": "session",
        "campaign": "[[../Campaign|Campaign]]",
        "session": 1,
        "date": "2026-03-14",
        "characters": ["[[../Characters/Mara|Mara]]", "[[../Characters/Izzo|Izzo]]"],
    }
    assert "She runs the tow rope." in notes["Sessions/Session 1 - Low tide.md"]
    assert "Slack Line" in notes["Characters/Mara.md"]
    assert "|Session 2 - High water]]" in notes["Characters/Mara.md"]


def test_any_name_makes_a_file_of_its_own_and_every_link_leads_somewhere(awkward):
    names = ["CON", "a/b", "a\\b", "A?b", "../up", "Campaign", "龍" * 150, "?", "map.png"]
    awkward.play("\n".join(f'character add "{name}"' for name in names))
    notes = unzipped(export(awkward, "obsidian"))
    stems = [Path(path).stem for path in notes]
    assert len({stem.lower() for stem in stems}) == 1 + 2 * len(AWKWARD) + len(names)
    for path, note in notes.items():
        name = re.sub("^(Sessions|Characters)/", "", path)
        assert not re.search(r'[#^:|\[\]%\\/*?"<>]|^\.|^CON\.', name) and len(name.encode()) < 140
        assert linked(path, note) <= notes.keys()
        assert properties(note)["type"]
    aliases = {name for note in notes.values() for name in properties(note).get("aliases", ())}
    assert aliases >= set(names) - {"map.png"}


def test_the_campaigns_note_links_to_every_other(evening):
    notes = unzipped(export(evening, "obsidian"))
    assert linked("Campaign.md", notes.pop("Campaign.md")) == notes.keys()


def test_the_zip_can_be_read_from_its_start_without_its_directory(evening):
    rest = data = export(evening, "obsidian")
    found = {}
    while rest.startswith(b"PK\x03\x04"):
        size, name, extra = struct.unpack_from("<IHH", rest, 22)
        start = 30 + name + extra
        found[rest[30 : 30 + name].decode()] = rest[start : start + size].decode()
        rest = rest[start + size :]
    assert found == unzipped(data)


def test_the_folder_and_the_zip_hold_the_same(vault, campaign):
    campaign("export obsidian -o notes.zip")
    written = {name: text.decode() for name, text in files().items() if name != LIST}
    assert unzipped(Path("notes.zip").read_bytes()) == written


def test_exporting_again_updates_our_notes_and_keeps_the_users(vault, campaign):
    mine = {
        "Ideas.md": b"Mine.",
        "Characters/Vex.md": b"Mine too.",
        "Characters/Mara.md": b"Edited.",
    }
    for name, text in mine.items():
        Path("vault", name).write_bytes(text)
    campaign("run -", "character add Vex\nwound mara 1\ncharacter rename izzo Izzy")
    for _ in range(2):
        kept = campaign("export obsidian -o vault --json").json["kept"]
        assert kept == ["Characters/Mara.md", "Characters/Vex.md"]
    now = files()
    assert now.items() >= mine.items()
    assert "Characters/Izzy.md" in now and "Characters/Izzo.md" not in now
    assert "Characters/Mara.md" in campaign("export obsidian -o vault").out
    MARA.unlink()
    assert campaign("export obsidian -o vault --json").json["kept"] == ["Characters/Vex.md"]
    assert b"Slack Line" in MARA.read_bytes()


def test_an_edited_note_outlives_its_character(vault, campaign):
    MARA.write_bytes(b"Edited.")
    campaign("character rename mara Marah")
    assert "Characters/Mara.md" in campaign("export obsidian -o vault").out
    assert MARA.read_bytes() == b"Edited."


def test_the_players_copy_replaces_the_gms(vault, campaign):
    campaign("character add Xyzzy npc secret")
    campaign("export obsidian -o vault")
    assert "Characters/Xyzzy.md" in files()
    campaign("export obsidian -o vault --as players")
    assert "xyzzy" not in str(files()).lower()


def test_without_its_list_nothing_that_differs_is_replaced(vault, campaign):
    Path("vault", LIST).write_bytes(b"{")
    before = MARA.read_bytes()
    campaign("wound mara 1")
    assert "Characters/Mara.md" in campaign("export obsidian -o vault --json").json["kept"]
    assert MARA.read_bytes() == before


def test_another_campaigns_folder_is_refused(vault, campaign):
    before = files()
    campaign("init other.campaign")
    answer = campaign("-c other.campaign export obsidian -o vault")
    assert answer.status == 2 and "holds the notes of Salt" in answer.err
    assert files() == before


@pytest.mark.parametrize("folder", ["vault", "new"])
def test_a_failure_leaves_the_folder_as_it_was(vault, folder):
    def notes():
        yield "Characters/Mara.md", b"Half"
        raise OSError(28, "No space left on device")

    before = sorted(Path().rglob("*")), files()
    with pytest.raises(StorageError, match="No space left"):
        save_folder(Path(folder), notes(), "Salt")
    assert (sorted(Path().rglob("*")), files()) == before


def test_the_notes_of_an_export_that_was_cut_short_are_still_ours(tmp_path, monkeypatch):
    def export_notes(**notes):
        named = [(f"{name}.md", text) for name, text in notes.items()]
        return save_folder(tmp_path / "vault", named, "Salt")

    def replace(draft, target):
        if target.name == "locked.md":
            raise OSError(13, "In use by another program")
        return os.replace(draft, target)  # noqa: PTH105

    export_notes(changed=b"1", locked=b"1")
    with monkeypatch.context() as patched, pytest.raises(StorageError, match="In use"):
        patched.setattr(Path, "replace", replace)
        export_notes(changed=b"2", secret=b"2", locked=b"2")
    assert export_notes(changed=b"3", locked=b"3") == []
    found = files(tmp_path / "vault")
    del found[LIST]
    assert found == {"changed.md": b"3", "locked.md": b"3"}
