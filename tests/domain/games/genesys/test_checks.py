import pytest

from campaign_ledger.domain.core.errors import BadInput


@pytest.mark.parametrize(
    ("check", "pool"),
    [
        ("wren medicine difficulty=2", "yygpp"),
        ("wren athletics difficulty=0 boost=2 setback=1", "ggbbk"),
        ("wren ranged difficulty=1 upgrade=3 upgrade-difficulty=2", "yyygrp"),
        ("wren cool pool=PG upgrade=4 upgrade-difficulty=4", "yygrrp"),
        ("wren cool pool=yy difficulty=2", "yypp"),
        ("wren cool pool=yyrp difficulty=2", "yyrp"),
    ],
)
def test_the_pool_of_a_check(table, check, pool):
    table.do(f"check {check} result=1s")
    assert table.get("table.check.pool") == pool


def test_rank_above_the_characteristic_gives_the_dice(table):
    table.play("set rook cool=5\ncheck rook cool difficulty=1 result=1s")
    assert table.get("table.check.pool") == "yygggp"


def test_every_die_is_explained(table):
    table.do("armor add rook Mail soak=1 clangy=2")
    echo = " ".join(str(table.do("check rook stealth difficulty=2 boost=1 result=1s")).split())
    assert (
        "Pool ggbppkk (2 ability, 1 boost, 2 difficulty, 2 setback): gg for Agility 2 and "
        "Stealth 0; pp for difficulty 2; kk for Clangy Mail; b for circumstances."
    ) in echo


def test_clangy_counts_on_stealth_while_in_use(table):
    table.play("""
        item add rook Bell clangy=1
        armor add rook Mail soak=1 clangy=2
        check rook stealth difficulty=1 result=1s
        expect table.check.pool ggpkkk
        check rook coordination difficulty=1 result=1s
        expect table.check.pool ggp
        unequip rook mail
        check rook stealth difficulty=1 with=bell result=1s
        expect table.check.pool ggpk
        rules set genesys.clangy.enabled no
        check rook stealth difficulty=1 result=1s
        expect table.check.pool ggp
    """)


def test_rolled_faces_cancel(table):
    table.play("""
        check rook cool pool=ygrw dice=proficiency:12,ability:7,challenge:12,force:10
        expect table.check.success 1
        expect table.check.advantage 1
        expect table.check.triumph 1
        expect table.check.despair 1
    """)


def test_a_rolled_wash_is_upgraded_and_rolled_again(table):
    table.play("""
        check rook cool pool=gp dice=ability:2,difficulty:2,proficiency:2,challenge:1
        expect table.check.washes 1
        expect table.check.pool yr
        expect table.check.success 1
    """)


def test_dice_that_always_wash_do_not_roll_for_ever(table):
    table.ledger.roller = lambda sides: 1
    table.do("check rook cool difficulty=1")
    assert table.get("table.check.washes") == 50


def test_a_typed_wash_is_refused_with_the_next_pool(table):
    refusal = table.refusal("check rook cool difficulty=2 result=wash,1s+1f+1a+1th")
    assert "yyrr (2 proficiency, 2 challenge)" in str(refusal)
    assert "result=wash,wash,SYMBOLS" in str(refusal)
    assert table.refusal("check rook cool difficulty=2 result=1s,1a").rule == "genesys.no-wash"


def test_the_settings_of_washes(table):
    table.play("""
        set wren gear.bow.superior=yes
        refused check wren ranged difficulty=1 with=bow result=wash
        check wren ranged difficulty=1 with=bow result=1th
        expect table.check.advantage 0
        rules set genesys.washes.dice-only no
        check wren ranged difficulty=1 with=bow result=wash
        refused check wren ranged difficulty=1 with=bow result=1th
        check wren ranged difficulty=1 result=1tr+1f
        rules set genesys.washes.triumph-stands no
        refused check wren ranged difficulty=1 result=1tr+1f
        rules set genesys.washes.reroll no
        check wren ranged difficulty=1 result=1s+1f
        expect table.check.washes 0
        refused check wren ranged difficulty=1 result=wash,1s
    """)


@pytest.mark.parametrize(
    ("result", "possible"),
    [("4s", True), ("5s", False), ("3s+2a", False), ("1tr", False), ("1d", False), ("3th", False)],
)
def test_symbols_that_the_pool_cannot_show_get_a_warning(table, result, possible):
    assert bool(table.do(f"check rook cool difficulty=1 result={result}").warnings) != possible


@pytest.mark.parametrize(
    "options",
    ["", "difficulty=1 result=2x", "difficulty=1 result=2s+", "pool=ggz", "pool=" + "g" * 101],
)
def test_a_malformed_check_is_bad_input(table, options):
    with pytest.raises(BadInput):
        table.do(f"check rook cool {options}")


@pytest.mark.parametrize(
    "options",
    ["difficulty=-1", "difficulty=6", "difficulty=1 boost=-1", "difficulty=1 upgrade=999999999"],
)
def test_a_check_outside_the_limits_is_refused(table, options):
    table.play(f"refused check rook cool {options}")


def test_an_attack_deals_damage_plus_net_successes(table):
    table.play("""
        attack wren bow guard difficulty=1 result=1s+1f+1a
        expect guard.wounds 0
        attack wren bow guard difficulty=1 result=3s+1f
        expect guard.wounds 5
        attack wren bow guard difficulty=1 stun result=1tr
        expect guard.strain 4
        unequip wren bow
        refused attack wren bow guard difficulty=1 result=1s
    """)


@pytest.mark.parametrize(("spell", "dice"), [("barrier", 1), ("curse", 2), ("dispel", 3)])
def test_a_base_spell_has_its_difficulty_and_costs_strain_even_if_it_fails(table, spell, dice):
    table.do(f"cast rook {spell} result=1f")
    assert table.get("table.check.pool") == "yg" + "p" * dice
    assert table.get("rook.strain") == 2


@pytest.mark.parametrize("spell", ["dowse", "enchant", "mask"])
def test_the_table_gives_a_house_spell_its_difficulty(table, spell):
    with pytest.raises(BadInput, match="difficulty"):
        table.do(f"cast rook {spell} result=1s")
    table.play(f"""
        cast rook {spell} difficulty=1 result=1s
        rules set genesys.spells.difficulty.{spell} 3
        cast rook {spell} result=1s
        expect table.check.pool ygppp
        rules set genesys.spells.new-types no
        refused cast rook {spell} result=1s
    """)


def test_an_enchantment_lasts_only_on_a_pass(table):
    table.play("""
        cast rook enchant difficulty=2 target=wren item=bow effect=Silent result=1f
        expect wren.gear.bow.effects none
        cast rook enchant difficulty=2 target=wren item=bow effect=Silent result=1s
        cast rook enchant difficulty=2 target=wren item=bow effect=Glows result=1s
        expect wren.gear.bow.effects Silent,Glows
        refused cast wren heal result=1s
    """)
