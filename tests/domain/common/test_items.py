import pytest

from campaign_ledger.ledger import Forbidden
from campaign_ledger.projections.sheets import sheet

WEAPONS = {
    "progeny": "weapon add ash Blade handling=balanced range=close\nbreak ash blade",
    "genesys": "weapon add ash Blade skill=melee damage=+2 superior",
}


def gear(table, who):
    prefix = f"{who}.gear."
    return {k.removeprefix(prefix): v for k, v in table.values().items() if k.startswith(prefix)}


def test_stacks_grow_with_count_and_go_with_their_last(party):
    party.play("item add mara Candle count=2\nitem add mara candle count=1\nuse mara candle 2")
    assert party.get("mara.gear.candle.count") == 1
    assert "count=1" in str(party.refusal("item add mara Candle"))
    assert str(party.refusal("use mara candle 2")) == "Mara has only 1 of Candle, not 2."
    party.do("use mara candle")
    assert gear(party, "mara") == {}


@pytest.mark.parametrize("game", WEAPONS)
def test_a_weapon_keeps_its_numbers_through_a_stash(table, game):
    table.play(f"rules add {game}\ncharacter add Ash\ncharacter add Bo\nstash add Cart")
    table.play(WEAPONS[game])
    before = gear(table, "ash")
    table.play("give ash cart blade\ngive cart bo blade")
    assert (gear(table, "ash"), gear(table, "cart"), gear(table, "bo")) == ({}, {}, before)
    assert len(before) > 3


def test_namesakes_with_other_numbers_do_not_share_a_stack(table):
    table.play("""
        rules add genesys
        character add Ash
        character add Bo
        weapon add ash Blade skill=melee damage=5
        weapon add bo Blade skill=melee damage=9
    """)
    assert "other numbers" in str(table.refusal("give ash bo blade"))


def test_players_give_from_their_own_characters_and_from_stashes(party):
    party.play("item add purse Rope count=2\nitem add tull Hat")
    ana = party.player("Ana")
    ana.play("give purse mara rope\ngive mara quill rope count=1")
    assert isinstance(ana.refusal("give tull mara hat"), Forbidden)
    assert (party.get("quill.gear.rope.count"), ana.get("quill.gear.rope.count")) == (1, None)


def test_a_gift_from_a_secret_giver_shows_players_only_the_gain(party):
    party.play(
        "character add Shade secret npc\nitem add shade Coin -- Cursed.\ngive shade mara coin"
    )
    assert party.players.log()[-1] == "Mara gains Coin."
    assert "Cursed" not in repr(party.players.state)


def test_items_start_equipped(table):
    table.play("character add Mara\nitem add mara Rope\nrefused item add mara rope")
    assert table.get("mara.gear.rope.equipped") is True
    table.do("unequip mara rope")
    assert table.get("mara.gear.rope.equipped") is False
    table.do("item remove mara rope")
    assert table.get("mara.gear.rope.equipped") is None


@pytest.mark.parametrize("hidden", ["veiled", "secret"])
def test_a_hidden_holders_item_keeps_its_story_for_the_gm_until_it_is_revealed(party, hidden):
    def stories(reader):
        state = reader.state
        return [it.story for it in sheet(state, state.subjects.named("Mara").id).lines if it.story]

    party.play(f"character add Spy npc {hidden}\nitem add spy Key -- It opens the crypt.")
    party.play("mark key\ngive spy mara key\nreveal spy")
    assert (stories(party), stories(party.players)) == (["(secret) It opens the crypt."], [])
    assert "crypt" not in repr(party.players.state) + "".join(party.players.log())
    assert party.do("reveal @key").summary == "Revealed about Key: It opens the crypt."
    assert stories(party) == stories(party.players) == ["It opens the crypt."]
    assert party.refusal("reveal @key").rule == "core.not-secret"


def test_a_correction_can_give_an_item_its_story(party):
    party.play("item add mara Key\nmark key\namend key to item add mara Key -- Rusty.")
    assert [it.story for it in party.state.subjects.named("Mara").items.values()] == ["Rusty."]


def test_an_item_before_its_receiver_gets_the_right_order(party):
    party.do('item add mara "Brass key"')
    assert "the item comes last: give FROM TO ITEM" in party.mistake("give mara key tull")
    assert "Did you mean Tull?" in party.mistake("give mara tuul key")


def test_a_trail_tells_a_secret_entry_from_a_partly_secret_one(party):
    party.play("item add quill Key\ngive quill mara key")
    trail = party.ledger.where("key").trail
    assert [(it.secret, it.partly) for it in trail] == [(True, False), (True, True)]
