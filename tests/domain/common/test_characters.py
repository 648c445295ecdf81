import pytest

from campaign_ledger.ledger import BadInput
from campaign_ledger.projections.sheets import sheet, status

HARM = {
    "progeny": ("vigor=3 wit=3 zeal=3", "wound orc 2\ncapacity orc vigor -1"),
    "genesys": ("brawn=3", "wound orc 20\nstrain orc +2"),
    "rest": ("brawn=3 health=5", "wound orc 2"),
    "director": ("energy=30 morale=10", "exert orc exertion=4"),
}


def values(table, who):
    found = table.values().items()
    return {k.partition(".")[2]: v for k, v in found if k.startswith(f"{who}.") and v != who}


@pytest.mark.parametrize("game", HARM)
def test_a_copy_is_as_its_model_was_before_any_harm(table, game):
    fields, harm = HARM[game]
    table.play(f"""
        rules add {game}
        character add orc npc {fields} meter.hp=7 meter.hp.max=7
        item add orc Club count=2
        describe orc smell=Bad
    """)
    fresh = values(table, "orc")
    table.play(
        f"{harm}\nmeter change orc hp -5\ncondition add orc Weak meter.hp.max-=1\noffstage orc"
    )
    assert values(table, "orc") != fresh
    table.do("character add twin like=orc")
    assert values(table, "twin") == fresh


def test_more_copies_take_the_next_free_numbers_and_undo_together(party):
    party.play("character add Rat like=quill copies=2\ncharacter add Rat like=quill copies=2")
    assert [party.get(f"rat-{n}.veiled") for n in (1, 4)] == [True, True]
    party.do("undo")
    assert [party.get(f"rat-{n}.name") for n in (2, 3, 4)] == ["Rat 2", None, None]


def test_those_off_stage_stay_out_of_the_way_but_can_be_named(table):
    table.play("""
        rules add genesys
        character add Ash player=Ana
        character add Bo player=Ben
        session start absent=Ben
        wound bo 1
    """)
    seen = status(table.state, "")
    assert [it.name for it in seen.characters] == ["Ash"]
    assert seen.reminders == ("Yet to roll for destiny: Ana and the GM.",)
    assert "Bo" not in table.do("destiny roll").summary
    table.do("session end")
    assert table.get("bo.onstage") is True


def test_one_who_was_off_stage_anyway_stays_there_after_an_absence(party):
    party.play("offstage tull\nsession start absent=Ben\nsession end")
    assert party.get("tull.onstage") is False


def test_a_sheet_shows_conditions_facts_and_an_items_story(party):
    party.play("""
        describe mara home=Hills -- Quick.
        item add mara Key count=2 -- Opens the lower door.
        condition add mara Wet until=scene
    """)
    found = sheet(party.state, 1)
    assert found.description == "Quick."
    assert [(it.label, it.text, it.story) for it in found.lines] == [
        ("Conditions", "Wet (until the scene ends)", ""),
        ("Key", "×2, equipped", "Opens the lower door."),
        ("Home", "Hills", ""),
    ]


def test_an_npcs_sheet_leaves_out_what_is_empty(table):
    table.play("rules add progeny\ncharacter add Orc npc vigor=3 clash=2")
    labels = [it.label for it in sheet(table.state, 2).lines if not it.glance]
    assert labels == ["Life lines", "Clash"]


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
