import pytest


@pytest.fixture
def table(table):
    table.do("initiative wren,rook,guard")
    return table


def test_turns_go_round_until_the_encounter_ends(table):
    table.play("""
        expect table.turn Wren
        character retire rook
        turn next
        expect table.turn Guard
        turn next
        expect table.turn Wren
        expect table.round 2
        encounter end
        expect table.turn none
        refused turn next
        refused maneuver wren
        refused check wren perception difficulty=1 as=maneuver result=1s
    """)


def test_a_turn_has_one_action(table):
    table.play("""
        attack wren bow guard difficulty=1 result=1f
        refused check wren cool difficulty=1 result=1s
        refused medicine wren rook result=1s
        check wren cool difficulty=1 as=incidental result=1s
        fall wren short result=1s
    """)
    assert "not Rook's turn" in table.do("check rook cool difficulty=1 result=1s").warnings[0]
    table.play("turn next\ncheck rook cool difficulty=1 result=1s")


@pytest.mark.parametrize(("pay", "strain"), [("", 2), ("pay=advantage", 0), ("pay=action", 0)])
def test_a_second_maneuver_has_a_price_and_there_is_no_third(table, pay, strain):
    table.play(f"""
        refused maneuver rook
        maneuver wren
        expect wren.strain 0
        maneuver wren {pay}
        expect wren.strain {strain}
        refused maneuver wren pay=advantage
        {"refused" * (pay == "pay=action")} check wren cool difficulty=1 result=1s
    """)


def test_a_spent_action_cannot_pay_for_a_maneuver(table):
    table.play("maneuver wren\ncheck wren cool difficulty=1 result=1s")
    assert table.refusal("maneuver wren pay=action").rule == "genesys.one-action"


def test_a_mental_check_may_cost_a_maneuver(table):
    table.play("""
        refused check wren athletics difficulty=1 as=maneuver result=1s
        check wren lore difficulty=1 as=maneuver result=1s
        check wren perception difficulty=1 as=maneuver result=1s
        expect wren.strain 2
        check wren athletics difficulty=1 result=1s
        turn next
        rules set genesys.mental.as-maneuver no
        refused check rook perception difficulty=1 as=maneuver result=1s
    """)


def test_a_refused_check_rolls_no_dice(table):
    table.do("check wren cool difficulty=1")
    table.ledger.roller = lambda sides: pytest.fail("A refusal would allow a free reroll.")
    table.play("""
        refused check wren cool difficulty=1
        refused attack wren bow guard difficulty=1
        refused recover wren
        refused sooth draw wren
    """)


def test_the_turn_of_an_incapacitated_character_comes_with_a_warning(table):
    table.play("wound guard 13\ninitiative rook,guard")
    assert table.do("turn next").warnings == ("Guard is incapacitated.",)
    assert not table.do("turn next").warnings
