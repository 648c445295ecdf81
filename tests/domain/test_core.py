"""The rules that every campaign has."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign_ledger.domain.core.names import slug
from campaign_ledger.ledger import BadInput, Ledger


def test_starting_one_thing_ends_the_open_one_and_says_so(table):
    table.play("session start\nscene start\nencounter start")
    assert table.do("scene start Roof").entry.text == (
        "The encounter ends. Scene 1 ends. Scene 2 begins: Roof."
    )
    assert table.do("session start").entry.text == "Session 1 ends. Session 2 begins."
    table.play("session end\nexpect table.phase scene\nscene end\nexpect table.phase between")
    rules = [table.refusal(f"{what} end").rule for what in ("session", "scene", "encounter")]
    assert rules == ["core.no-session", "core.no-scene", "core.no-encounter"]


def test_a_clock_stops_at_its_ends(table):
    table.play("clock add Tide 4\nrefused clock add tide 6\nrefused clock add Other 0")
    full = table.do("clock tick tide 9")
    assert (table.get("table.clock.tide"), full.entry.highlight) == (4, True)
    assert full.warnings == ("Tide stops at 4.",)
    table.play("clock tick tide -9\nexpect table.clock.tide 0")
    table.play("clock remove tide\nexpect table.clock.tide none\nclock add Tide 2")


def test_a_meter_stops_at_its_bounds(table):
    table.play("""
        character add Mara
        meter add mara Momentum 2 min=-6 max=10
        refused meter add mara momentum 0
        refused meter add mara Luck 5 max=3
        refused meter add mara Luck 5 min=6 max=3
        meter change mara mom -20
        expect mara.meter.momentum -6
        set mara meter.momentum.max=12 meter.momentum=11
        meter change mara mom +5
        expect mara.meter.mom 12
    """)
    assert table.get("mara.meter.momentum.max") == 12


def test_items_start_equipped(table):
    table.play("character add Mara\nitem add mara Rope\nrefused item add mara rope")
    assert table.get("mara.gear.rope.equipped") is True
    table.do("unequip mara rope")
    assert table.get("mara.gear.rope.equipped") is False
    table.do("item remove mara rope")
    assert table.get("mara.gear.rope.equipped") is None


def test_a_rename_keeps_the_sheet_and_frees_the_name(table):
    table.play("character add Mara meter.hp=3\nrefused character add MÁRA")
    table.play("character rename mara Vex\ncharacter add Mara meter.hp=9")
    assert (table.get("vex.meter.hp"), table.get("mara.meter.hp")) == (3, 9)


@pytest.mark.parametrize("name", ["table", "GM", "d.m.", "..."])
def test_some_words_are_not_names(table, name):
    with pytest.raises(BadInput):
        table.do(f"character add {name}")


def test_a_retired_character_acts_only_by_waiver_and_yields_their_prefix(table):
    table.play("character add Mara\ncharacter add Marek\ncharacter retire marek")
    assert table.refusal("item add marek Rope").rule == "core.retired"
    assert table.do("item add mar Rope").entry.characters == ("Mara",)
    assert table.do("item add marek Rope waive=gift").entry.text.endswith("waives 1 rule: gift.")


def test_a_sheetless_character_can_take_a_sheet_later(table):
    table.play("character add Mara\nrules add rest")
    assert table.refusal("wound mara 1").rule == "core.other-sheet"
    table.play("set mara rules=rest brawn=2 health=9\nwound mara 1")
    assert table.get("mara.health") == 8


def test_a_games_command_needs_the_game(table):
    assert "rules add genesys" in str(table.refusal("destiny flip light"))


@pytest.mark.parametrize(
    ("roll", "total"),
    [("2d6+1 faces=3,4", 8), ("4d6kh3 faces=1,6,4,4", 14), ("2d20kl faces=9,2", 2),
     ("D%-1d4-2 faces=50,3", 45)],
)  # fmt: skip
def test_dice_add_up(table, roll, total):
    assert f": {total} (" in table.do(f"roll {roll}").entry.text


@pytest.mark.parametrize("roll", ["7", "0d6", "d0", "2d6kh3", "2d6+", "1001d6", "2d6 faces=1"])
def test_a_bad_roll_is_bad_input(table, roll):
    with pytest.raises(BadInput):
        table.do(f"roll {roll}")


def test_a_face_that_the_die_lacks_is_refused(table):
    assert table.refusal("roll 1d6 faces=7 waive=please").rule == "core.no-face"


def test_the_ledgers_own_dice_show_every_face_and_no_other():
    entry = Ledger.create().do("roll 1000d6").entry
    assert set(entry.text.partition("(")[2].rstrip(").").split(", ")) == set("123456")


def test_a_reveal_brings_the_secret_as_it_now_stands(table):
    table.play("""
        character add Lurker secret meter.fear=2
        item add lurker Knife
        meter change lurker fear +1
        note lurker secret -- On the stair.
        refused reveal 4
        refused reveal 3
        expect lurker.meter.fear none as=players
        reveal 1
        refused reveal lurker
        reveal 4
        refused reveal 4
    """)
    assert table.players.values() == table.values()
    assert table.players.get("lurker.meter.fear", at=5) == 3


def test_a_house_rule_holds_from_its_entry_on_and_undoes(table):
    table.play("""
        rules add progeny
        refused intermission start 7
        rules set progeny.intermission.max-lines 8
        intermission start 7
        undo 2
    """)
    assert table.refusal("intermission start 7").rule == "progeny.clock-size"


def test_a_bad_rule_file_names_every_fault_and_loads_nothing(table, tmp_path):
    (tmp_path / "house.toml").write_text(
        "[progeny.intermission]\nmax-lines = 8\nmax-lnes = 9\nallotment = 'team'"
    )
    table.do("rules add progeny")
    table.ledger.folder, before = tmp_path, table.state
    with pytest.raises(BadInput) as caught:
        table.do("rules load house.toml")
    assert "Did you mean progeny.intermission.max-lines" in str(caught.value)
    assert "Choose from: " in str(caught.value).splitlines()[1]
    assert table.state == before


def test_an_incomplete_member_of_the_rules_is_named(table):
    table.do("rules add progeny")
    refusal = table.refusal("rules set progeny.custom-cutscenes.forage.cost 2")
    assert str(refusal).startswith("progeny.custom-cutscenes.forage: it also needs")


@given(st.text())
def test_a_slug_is_its_own_slug(name):
    assert slug(slug(name)) == slug(name)


def test_a_prefix_never_reveals_the_wrong_secret(table):
    table.play(
        "character add Marrow secret\nclock add Doom 4 secret\nnote secret -- x\nmark doorway"
    )
    with pytest.raises(BadInput, match="could be clock:doom or @doorway"):
        table.do("reveal doo")
    with pytest.raises(BadInput):
        table.do("reveal l")
    assert table.do("reveal ma").entry.text == "Marrow is revealed."
    assert table.do("reveal @doorway").entry.text == "Revealed from #3: x."
