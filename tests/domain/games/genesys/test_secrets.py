import pytest

from campaign_ledger.domain.core.errors import Forbidden
from campaign_ledger.ledger.permissions import Access


@pytest.fixture
def table(table):
    table.play("""
        character add Canary npc secret agility=4 ranged=2 lightsaber.characteristic=cunning
        weapon add canary "Canary dart" skill=ranged damage=5
        initiative canary,wren
    """)
    return table


def test_players_feel_a_secret_attack_and_learn_nothing_of_the_attacker(table):
    table.play("""
        attack canary canary-dart wren difficulty=1 result=2s
        expect wren.wounds 5 as=players
        expect table.check.pool none as=players
        expect table.initiative Wren as=players
        expect table.turn none as=players
        turn next
        attack wren bow canary difficulty=1 result=1s
        expect table.check.success 1 as=players
        turn next
        expect table.round 2 as=players
        expect table.turn none as=players
    """)
    assert "canary" not in str(table.players.values()).lower()
    assert "canary" not in str(table.refusal("maneuver wren")).lower()


def test_a_secret_healer_leaves_the_patient_the_same_for_players(table):
    table.play("wound wren 4\nmedicine canary wren result=2s\nexpect wren.wounds 2 as=players")
    assert all(each in table.state.active() for each in table.players.state.active())


def test_a_reveal_gives_players_the_sheet_and_the_turn(table):
    table.play("""
        wound canary 3
        crit canary roll=12
        maneuver canary
        reveal canary
    """)
    assert table.players.values() == table.values()
    assert table.players.state.tables == table.state.tables


def test_a_player_draws_a_card_that_they_cannot_yet_see(table):
    table.play("""
        set wren player=Ana
        define card 4 Lantern -- Something hidden comes to light.
        destiny set light=1 dark=1
    """)
    ana = table.ledger.acting(Access("Ana", "player", seat="player:ana"))
    for line in ("destiny flip dark", "destiny roll gm", "sooth draw rook", "sleep wren,rook"):
        with pytest.raises(Forbidden):
            ana.do(line)
    assert "Lantern: Something hidden comes to light." in str(ana.do("sooth draw wren card=4"))


def test_a_reveal_tells_players_of_this_sessions_destiny_roll(table):
    table.play("""
        character add Finch secret
        character add Lark secret
        session start
        destiny roll lark dark=1
        session start
        destiny roll finch light=2
        reveal finch
        reveal lark
    """)
    waiting = ["Yet to roll for destiny: Rook, Wren, Lark and the GM."]
    assert table.players.reminders() == table.reminders() == waiting
    assert table.players.state.tables["genesys"].rolled == table.state.tables["genesys"].rolled


def test_a_player_is_not_told_that_a_secret_card_is_unwritten(table):
    table.play("""
        set wren player=Ana
        define card 4 Lantern -- Something hidden comes to light.
        destiny set light=1 dark=1
    """)
    ana = table.ledger.acting(Access("Ana", "player", seat="player:ana"))
    warnings = ana.do("sooth draw wren card=4").warnings
    assert warnings == ("Once the table has ruled on it: note -- RULING",)
