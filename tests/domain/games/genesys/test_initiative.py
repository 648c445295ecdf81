import pytest


@pytest.fixture
def table(table):
    table.do("character add Thugs npc kind=minion count=2 wounds.max=5")
    return table


def slots(table):
    return ",".join(slot.side for slot in table.state.turns.slots)


@pytest.mark.parametrize(
    ("results", "order"),
    [
        ("1s,2s,1s+3a,3s", "PC,NPC,PC,NPC"),
        ("1s,1s,1s,1s", "PC,PC,NPC,NPC"),
        ("1s+1a,1s,1s,1a", "NPC,PC,NPC,PC"),
    ],
)
def test_slots_go_by_successes_then_advantages_then_players_first(table, results, order):
    table.do(f"initiative roll guard,thugs,rook,wren result={results}")
    assert slots(table) == order


def test_a_roll_is_for_all_on_stage_who_can_act(table):
    table.play("offstage wren\nwound thugs 11\ninitiative roll")
    assert sorted(slots(table).split(",")) == ["NPC", "PC"]


def test_each_takes_one_slot_a_round_by_claiming_or_acting(table):
    table.play("""
        initiative pc,npc,pc,npc
        expect table.turn PC
        refused turn claim guard
        maneuver wren
        expect table.turn Wren
        turn next
        turn claim thugs
        turn next
        refused turn claim wren
        refused attack wren bow guard result=1s
        check rook cool difficulty=1 result=1s
        turn next
        turn next
        expect table.round 2
        turn claim rook
    """)


def test_a_slot_that_nobody_can_take_is_passed_over(table):
    table.play("""
        initiative npc,pc,npc,pc
        turn claim guard
        wound thugs 11
        turn next
        turn claim rook
        turn next
        expect table.turn PC
        expect table.round 1
    """)


def test_a_late_arrival_brings_a_slot_and_the_turn_stays(table):
    table.play("""
        initiative roll rook,guard result=2s,1s
        turn claim rook
        turn next
        initiative roll wren result=3s
        expect table.initiative PC,PC,NPC
        expect table.turn NPC
        initiative add thugs
        expect table.initiative PC,PC,NPC,NPC
        refused initiative roll rook
    """)


def test_the_slot_of_one_who_leaves_goes_with_the_round(table):
    table.play("""
        initiative roll rook,guard,wren result=3s,2s,1s
        initiative remove wren
        turn claim rook
        turn next
        turn claim guard
        turn next
        expect table.round 2
        expect table.initiative PC,NPC
    """)


def test_players_see_no_slot_of_a_secret_character_until_the_reveal(table):
    table.play("""
        character add Shade npc secret
        initiative roll shade,rook result=2s,1s
        expect table.initiative PC as=players
        expect table.turn none as=players
        turn claim shade
        turn next
        expect table.turn PC as=players
    """)
    assert "Shade" not in str(table.players.log())
    table.do("reveal shade")
    assert table.players.state.turns == table.state.turns


def test_the_new_words_yield_to_names(table):
    table.play("""
        character add Pc
        character add "Npc"
        character add Rollo
        initiative pc,npc
        expect table.turn Pc
        initiative roll
        expect table.turn Rollo
    """)
