from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign_ledger.domain.notation.completion import complete, forms_meant
from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.permissions import player_access
from campaign_ledger.ledger.writes.scripts import numbered_lines
from tests.catalog import GRAMMAR
from tests.conftest import Table, seeded_roller

STAGES = sorted((Path(__file__).parents[2] / "stages").glob("*.play"))
CAST = """
rules add progeny
rules add genesys
character add "Mara Voss" player=Ana vigor=3 wounds.max=6 meter.coin=3
character add Émile player=Sam rules=genesys
character add Zyzzyva npc secret
character add "Secret" npc rules=none
item add mara Rope
item add emile Lamp
clock add Zyzzyclock 4 secret
session start
scene start Docks
mark zyzzymark
branch zyzzybranch
switch main
"""


@pytest.fixture(scope="module")
def cast():
    with Ledger.create() as ledger:
        ledger.run(CAST)
        yield Table(ledger)


def candidates(table, line):
    with table.ledger.reading() as reader:
        return complete(GRAMMAR, line, reader.scope(), reader.access.may)


def offers(table, line):
    return [each.text for each in candidates(table, line)]


@pytest.mark.parametrize(
    ("line", "completed"),
    [
        ("wou", "wound"),
        ("  WOU", "  wound"),
        ("clock ti", "clock tick"),
        ("wound ma", 'wound "Mara Voss"'),
        ('wound "mara v', 'wound "Mara Voss"'),
        ("wound “Mara V", 'wound "Mara Voss"'),
        ("wound em", "wound Émile"),
        ("equip mara ", "equip mara Rope"),
        ("equip emile ", "equip emile Lamp"),
        ("act mara maneuver su", "act mara maneuver success"),
        ("scene start Vault go", "scene start Vault goal="),
        ("scene start Vault --go", "scene start Vault --goal"),
        ("clock add Alarm 4 ve", "clock add Alarm 4 veiled"),
        ("wound mara 1 wa", "wound mara 1 waive="),
        ("log character=em", "log character=Émile"),
        ("log --character em", "log --character Émile"),
        ("log --character=em", "log --character=Émile"),
        ("initiative emile,m", 'initiative emile,"Mara Voss"'),
        ('initiative "emile,mara v', 'initiative "emile,Mara Voss"'),
        ("weapon add emile Axe da", "weapon add emile Axe damage="),
        ("weapon add mara Axe ra", "weapon add mara Axe range="),
        ("character add Nim vigor.ma", "character add Nim vigor.max="),
        ("character add Nim rules=genesys agi", "character add Nim rules=genesys agility="),
        ("set mara meter.", "set mara meter.coin="),
        ("get ma", "get mara-voss."),
        ("get ma.wounds.m", "get mara-voss.wounds.max"),
        ("rewind sc", "rewind scene:1"),
        ("diff main@se", "diff main@session:1"),
        ("amend 3 t", "amend 3 to"),
        ("amend 3 to cuts", "amend 3 to cutscene"),
        ("insert 3 then wound em", "insert 3 then wound Émile"),
        ("amend 3 to wound mara 1 conflicts=d", "amend 3 to wound mara 1 conflicts=drop"),
        ("refused refused wound em", "refused refused wound Émile"),
    ],
)
def test_the_one_way_to_go_on(cast, line, completed):
    assert [line[: each.start] + each.text for each in candidates(cast, line)] == [completed]


@pytest.mark.parametrize(
    "line",
    ["note -- ", 'note -- she said "wou', "# wou", "nonsense ", "weapon add mara Axe da", "exer"],
)
def test_nothing_is_offered_where_nothing_fits(cast, line):
    assert offers(cast, line) == []


def test_what_is_given_is_not_offered_again(cast):
    assert offers(cast, "scene start goal=x ") == ["location=", "level=", "plan="]
    assert "Émile" not in offers(cast, "initiative emile,")


def test_a_name_that_spells_a_switch_is_quoted(cast):
    assert offers(cast, "note sec") == ['"Secret"', "secret"]


def test_verbs_follow_the_state(table):
    table.play("rules add progeny\ncharacter add Mara\nscene start")
    assert offers(table, "cuts") == []
    assert offers(table, "intermission ") == ["start"]
    table.do("intermission start 3")
    assert offers(table, "cuts") == ["cutscene"]
    assert "heal" in offers(table, "cutscene mara ")


def test_hints_come_from_the_declarations(cast):
    assert candidates(cast, "wound em")[0].hint == "character"
    assert candidates(cast, "character ret")[0].hint == "Take a character off the table"
    assert candidates(cast, "weapon add mara Axe ")[0].hint == "required"


def test_the_forms_narrow_as_words_are_typed(cast):
    with cast.ledger.reading() as reader:
        scope = reader.scope()

    def names(line):
        return [form.name for form in forms_meant(GRAMMAR, line, scope, reader.access.may)]

    assert names("clock ") == [f"clock {it}" for it in ("add", "remove", "rename", "reset", "tick")]
    assert names("amend 3 to clock tick ") == ["clock tick"]
    assert names("note -- some words") == ["note"]


def test_players_are_offered_only_what_they_may_enter(cast):
    verbs = set(offers(cast.players, ""))
    assert {"wound", "roll", "status"} <= verbs
    assert not verbs & {"set", "undo", "reveal", "amend", "clock", "init"}
    assert offers(cast.players, "roll 2d6 ") == ["faces=", "dc="]
    assert offers(cast.players, "wound mara 1 wa") == []


def test_a_player_with_a_seat_is_offered_undo(cast):
    ana = Table(cast.ledger.acting(player_access(cast.state, "Ana")))
    assert {"undo", "redo"} <= set(offers(ana, ""))


def test_players_are_offered_no_secret(cast):
    def explored(table):
        lines, seen = [""], ""
        for _ in range(3):
            found = [(line, each) for line in lines for each in candidates(table, line)]
            seen += str(found).lower()
            lines = [line[: c.start] + c.text + " " * c.finished for line, c in found]
        return seen

    gm = explored(cast)
    assert all(word in gm for word in ("zyzzyva", "zyzzyclock", "zyzzymark", "zyzzybranch"))
    assert "zyzzy" not in explored(cast.players)


@pytest.mark.parametrize("stage", STAGES, ids=lambda path: path.stem)
def test_every_real_line_can_be_completed_at_every_word(table, stage):
    table.ledger.roller, table.ledger.folder = seeded_roller(), stage.parent
    text = stage.read_text(encoding="utf-8")
    table.play(text)
    offered = 0
    for _, line in numbered_lines(text):
        for end in (index + 1 for index, mark in enumerate(line) if mark in ' =,"'):
            found = candidates(table, line[:end])
            assert all(0 <= each.start <= end and each.text for each in found)
            offered += len(found)
    assert offered


PIECES = [*GRAMMAR.by_word, "mara", "emile", "add", "to", "then", "--at", "-o", "at=", "rules="]
MARKS = [" ", " ", " ", "", '"', "“", ",", "=", ".", "@", " -- ", "\n", "\ud800", "#"]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(MARKS)), max_size=6))
def test_no_half_typed_line_raises(cast, pieces):
    line = "".join(word + mark for word, mark in pieces)
    assert all(each.start <= len(line) for each in candidates(cast, line))


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("amend 7 to ", ['item add "Mara Voss" Rope']),
        ("amend scene:1 reason=x to ", ["scene start Docks"]),
        ("amend 7 to clock t", ["tick"]),
        ("amend 7 w", ["with"]),
        ("amend 7 with ", ["who=", "name=", "count="]),
        ("amend 7 with who=emile ", ["name=", "count="]),
        ("amend 7 with who=é", ["Émile"]),
        ("amend 7 with conf", ["conflicts="]),
        ("amend 7 with conflicts=d", ["drop"]),
        ("amend 3 with vi", ["vigor=", "vigor.min=", "vigor.max="]),
        ("amend 3 with meter", ["meter.coin="]),
        ("amend 99 with ", []),
        ("move 7 after=sc", ["scene:1"]),
        ("strike session:1 w", ["whole"]),
    ],
)
def test_a_correction_is_completed_from_the_entry_that_it_names(cast, line, offered):
    assert offers(cast, line) == offered


def test_the_verbs_are_offered_where_there_is_no_old_line(cast):
    assert "wound" in set(offers(cast, "amend 99 to ")) & set(offers(cast, "insert 7 then "))


def test_players_are_offered_no_old_line(cast):
    assert offers(cast.players, "amend 5 to ") == offers(cast.players, "amend 5 with ") == []
