import pytest

from campaign_ledger.domain.core.errors import BadInput
from campaign_ledger.domain.core.verbs import help_of
from campaign_ledger.tools.cli.sharing import Export
from campaign_ledger.tools.exports import FORMATS, Filters, edition

from .conftest import TESTS, export, unzipped

SCRIPTS = sorted([*TESTS.glob("stages/*.play"), *TESTS.glob("scripts/*.play")])
FILTERED = [name for name, it in FORMATS.items() if not it.every_branch]
WARNING = b"holds secrets"

SECRETS = """
character add Xyzzy npc secret
clock add Xyzzy-clock 6 secret
note secret -- xyzzy note
spotlight xyzzy
note -- xyzzy undone
undo
note -- xyzzy amended
mark xyzzy-mark
amend xyzzy-mark to note -- Gulls.
branch xyzzy-branch
scene start "xyzzy scene"
switch main
"""


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.name)
def test_every_game_exports_in_every_format_and_view(table, script):
    table.play(script.read_text(encoding="utf-8"))
    for name in FORMATS:
        assert b"Campaign" in export(table, name) or name == "csv"
        assert WARNING not in export(table.players, name)


@pytest.mark.parametrize("name", FORMATS)
def test_an_empty_campaign_exports(table, name):
    assert export(table, name) and export(table.players, name)


@pytest.mark.parametrize("name", FORMATS)
def test_secrets_are_announced_to_the_gm_and_kept_from_players(evening, name):
    assert (WARNING in export(evening, name)) == (name == "jsonl")
    evening.play("scene start\n" + SECRETS)
    ours, theirs = export(evening, name), export(evening.players, name)
    assert b"xyzzy" in ours.lower()
    assert b"xyzzy" not in theirs.lower()
    tops = unzipped(ours).values() if name == "obsidian" else [ours.decode().split("<body>")[-1]]
    assert all(WARNING.decode() in top[:320] for top in tops)


def test_only_a_part_that_holds_secrets_says_so(evening):
    evening.play("note secret -- The bell is a fake.\nsession start\nnote -- Gulls.")
    warned = [WARNING in export(evening, "markdown", session=number) for number in "123"]
    assert warned == [False, True, False]


def test_a_public_entry_that_gives_a_secret_away_is_announced(evening):
    evening.play("scene start\ncharacter add Xyzzy npc secret\nspotlight xyzzy\nsession start")
    evening.do("spotlight mara")
    text = export(evening, "markdown", session="3")
    assert b"Xyzzy" in text and WARNING in text


def test_sheets_from_an_earlier_secret_are_announced(evening):
    evening.play("clock add Xyzzy 4 secret\nsession start\nnote -- Gulls.")
    page = export(evening, "html", session="3")
    assert b"Xyzzy" in page and WARNING in page


def test_a_branch_that_players_have_not_seen_is_a_secret(evening):
    evening.play("branch what-if\nnote -- The roof falls in.\nswitch main")
    assert WARNING not in export(evening, "markdown")
    other = export(evening, "markdown", branch="what-if")
    assert WARNING in other and b"The roof falls in." in other


@pytest.mark.parametrize("name", FILTERED)
def test_filters_choose_the_entries(evening, name):
    def has(**filters):
        data = export(evening, name, **filters)
        return b"tow rope" in data, b"Bells, everywhere" in data or b"Alarm is full" in data

    assert has(session="1-2") == (True, True)
    assert has(session="1") == has(scene="1") == (True, False)
    assert has(session="2") == has(scene="2") == (False, True)
    assert has(session="1-2", character="ma") == (True, False)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("filters", [Filters("9"), Filters(scene="x"), Filters(character="Nobody")])
def test_a_bad_filter_is_refused_before_the_first_piece(evening, name, filters):
    with evening.ledger.reading() as reader, pytest.raises(BadInput):
        FORMATS[name].render(reader, filters)


def test_players_cannot_filter_by_a_secret_character(evening):
    evening.do("character add Xyzzy npc secret")
    with pytest.raises(BadInput, match='no character "xyz"') as caught:
        export(evening.players, "markdown", character="xyz")
    assert "Xyzzy" not in str(caught.value)


def test_the_help_and_the_manual_name_every_format():
    manual = (TESTS.parent / "docs" / "exports.md").read_text(encoding="utf-8")
    words = help_of(Export).replace(",", " ").replace(".", " ").split()
    assert all(name in words and f"| `{name}` |" in manual for name in FORMATS)


@pytest.mark.parametrize("name", ["html", "markdown"])
def test_skipping_earlier_sessions_changes_nothing(evening, monkeypatch, name):
    evening.play("session start\nscene start\n" + SECRETS + "session start\nspotlight mara")
    views = [(view, number) for view in (evening, evening.players) for number in "1234"]
    quick = [export(view, name, session=number) for view, number in views]
    monkeypatch.setattr(edition, "_skipped", lambda *_: (0, None))
    assert quick == [export(view, name, session=number) for view, number in views]
