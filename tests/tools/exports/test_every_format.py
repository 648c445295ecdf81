import json
import re
import shutil
import time
from datetime import datetime

import pytest

from campaign_ledger.domain.core.errors import BadInput
from campaign_ledger.domain.core.verbs import help_of
from campaign_ledger.tools.exports import FORMATS, Filters, source
from campaign_ledger.tools.verbs.export import Export
from tests.conftest import missing
from tests.golden.test_golden import GOLDEN
from tests.tools.exports.conftest import TESTS, export, unzipped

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
    monkeypatch.setattr(source, "_skipped", lambda *_: (0, None))
    assert quick == [export(view, name, session=number) for view, number in views]


@pytest.fixture
def played_in(monkeypatch):
    """Puts the clock in a time zone, at a moment."""

    def travel(zone, moment):
        monkeypatch.setenv("TZ", zone)
        time.tzset()
        monkeypatch.setattr("time.time", datetime.fromisoformat(moment).timestamp)

    if not hasattr(time, "tzset"):
        missing("This system cannot change its time zone.")
    yield travel
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("zone", "moment"), [("PST+8", "2026-03-14T23:30-08:00"), ("NZDT-13", "2026-03-14T09:00+13:00")]
)
def test_a_session_has_the_same_date_in_every_time_zone(campaign, played_in, zone, moment):
    played_in(zone, moment)
    campaign("init it")
    campaign("run -", "character add Mara\nsession start\nscene start Docks")
    played_in("CET-1", "2026-06-01T12:00+01:00")
    campaign("amend 2 --yes to session start Renamed")
    for name in ("recap", "markdown", "html", "timelinejs"):
        copies = set()
        for elsewhere in ("HST+10", "UTC0", "LINT-14"):
            played_in(elsewhere, "2026-06-02T12:00Z")
            copies.add(campaign(f"export {name}").out)
        [text] = copies
        assert set(re.findall("2026-0.-[0-9]{2}(?!T)", text)) == {"2026-03-14"}


def test_a_session_of_the_first_release_has_one_date_too(campaign, played_in, tmp_path):
    shutil.copy(GOLDEN[0], tmp_path)
    copies = set()
    for zone in ("HST+12", "LINT-14"):
        played_in(zone, "2027-06-02T12:00Z")
        copies.add(campaign("--branch core-stage export markdown").out)
    assert len(copies) == 1


@pytest.mark.parametrize("name", ["recap", "markdown", "html", "mermaid", "obsidian", "timelinejs"])
def test_a_session_whose_day_is_unknown_is_given_none(table, name):
    table.play("session start date=unknown\nnote -- Long ago.\nsession start date=2020-02-02")
    data = export(table.players, name, session="1-2")
    text = "".join(unzipped(data).values()) if name == "obsidian" else data.decode()
    assert set(re.findall(r"20[0-9]{2}-[0-9]{2}-[0-9]{2}", text)) == {"2020-02-02"}
    assert not re.search(r"Played on \.|\n\*\*\n|unknown", text)
    if name == "timelinejs":
        assert {it["start_date"]["year"] for it in json.loads(text)["events"]} == {2020}
