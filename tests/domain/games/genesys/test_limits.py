"""Each limit at its very edge, where one more or one less is another rule."""

import pytest


def test_a_formidable_check_is_allowed(table):
    table.play("check rook cool difficulty=5 result=1f\nexpect table.check.pool ggppppp")


def test_a_check_names_only_the_symbols_that_are_left(table):
    receipt = table.do("check rook cool difficulty=1 result=1s+2th")
    assert "passes the Cool check: 1 success and 2 threats." in str(receipt)
    assert not receipt.warnings


def test_wounds_at_the_threshold_and_at_twice_it(table):
    table.play("wound rook 14\nexpect rook.crits.due 0")
    assert not table.do("wound rook 14").warnings
    table.play("expect rook.wounds 28\nexpect rook.crits.due 1")


@pytest.mark.parametrize("damage", [2, 3])
def test_a_soaked_stun_hit_changes_nothing(table, damage):
    table.do("strain rook +4")
    assert "soaks all" in str(table.do(f"hit rook {damage} stun"))
    assert table.get("rook.strain") == 4


def test_strain_must_change_by_something(table):
    assert table.refusal("strain rook 0").rule == "core.out-of-range"


def test_a_fall_broken_more_than_enough_heals_nothing(table):
    table.play("wound guard 4\nstrain guard +4")
    assert "0 damage" in str(table.do("fall guard short result=6s+6a"))
    table.play("expect guard.wounds 4\nexpect guard.strain 4")


def test_spare_soak_does_not_stop_the_strain_that_a_rival_takes_as_wounds(table):
    table.play("set guard kind=rival soak=8\nfall guard short\nexpect guard.wounds 5")


def test_threats_and_failures_never_hurt_a_patient(table):
    table.play("""
        set rook wounds=5 strain=5
        set guard wounds=5
        medicine wren rook result=1s+2th
        medicine wren guard spend=0 result=1s+2th
        encounter start
        encounter end
        recover rook result=wash,2f
        expect rook.wounds 4
        expect guard.wounds 4
        expect rook.strain 5
    """)


def test_advantages_go_to_strain_when_successes_have_healed_every_wound(table):
    table.play("""
        set rook wounds=1 strain=9
        medicine wren rook spend=2 result=3s+2a
        expect rook.wounds 0
        expect rook.strain 7
    """)


def test_an_exact_spend_gets_no_warning(table):
    table.do("wound rook 5")
    assert not table.do("medicine wren rook spend=2 result=1s+2a").warnings


def test_the_last_critical_can_be_healed_by_its_place(table):
    table.play("set rook crits=30,70\ncrit heal rook 2\nexpect rook.crits 30")


def test_one_suit_of_armor_and_a_typed_pool_with_its_setback_get_no_warning(table):
    assert not table.do("armor add rook Mail soak=1 clangy=2").warnings
    assert not table.do("check rook stealth pool=ggpkk result=1s").warnings


def test_an_attack_is_refused_once_its_weapon_is_amended_into_a_mere_item(table):
    table.play("""
        weapon add rook Club skill=melee damage=3
        mark club
        attack rook club guard difficulty=1 result=1s
    """)
    assert "Club is not a weapon" in str(table.refusal("amend club to item add rook Club"))


@pytest.mark.parametrize(
    ("spells", "dice"),
    [("attack barrier conjure heal utility", "p"), ("augment curse", "pp"), ("dispel", "ppp")],
)
def test_every_base_spell_has_its_difficulty(table, spells, dice):
    for spell in spells.split():
        table.do(f"cast rook {spell} result=1s")
        assert table.get("table.check.pool") == "yg" + dice


def test_a_spell_is_refused_once_its_house_rule_is_struck(table):
    table.play("rules set genesys.spells.difficulty.scry 2\nmark scry\ncast rook scry result=1s")
    assert "no Scry spell" in str(table.refusal("strike scry"))


@pytest.mark.parametrize(("advantages", "warned"), [(1, True), (2, False)])
def test_a_second_maneuver_takes_two_advantages(table, advantages, warned):
    table.play(f"initiative rook\ncheck rook cool difficulty=1 result={advantages}a\nmaneuver rook")
    receipt = table.do("maneuver rook pay=advantage")
    assert "a second maneuver" in str(receipt)
    assert bool(receipt.warnings) == warned


def test_the_ninth_card_can_be_defined_and_drawn(table):
    table.play("""
        define card 9 Tower -- It falls.
        destiny set light=1
        sooth draw rook card=9
        expect table.sooth.9 Tower as=players
    """)


def test_a_sheet_may_be_set_to_its_limits(table):
    table.play("set rook brawn=10 wounds=28\nexpect rook.brawn 10\nexpect rook.wounds 28")
    assert table.refusal("set rook brawn=101 waive=Colossal").rule == "core.out-of-range"


def test_a_wound_never_lowers_wounds_that_a_waiver_put_past_the_cap(table):
    table.play("set rook wounds=30 waive=Cursed\nwound rook 1\nexpect rook.wounds 30")
