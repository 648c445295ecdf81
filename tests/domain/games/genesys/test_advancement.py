import pytest


@pytest.fixture
def table(table):
    table.play("set wren career-skills=medicine\nearn everyone xp 200")
    return table


def cost(table, line):
    before = table.get("wren.meter.xp")
    table.do(f"buy wren {line}")
    return before - table.get("wren.meter.xp")


def test_a_rank_costs_five_times_itself_and_five_more_outside_the_career(table):
    assert [cost(table, "skill medicine") for _ in range(3)] == [15, 20, 25]
    assert [cost(table, "skill stealth") for _ in range(2)] == [10, 15]
    assert table.refusal("buy wren skill medicine").rule == "genesys.highest-rank"


def test_too_little_xp_is_refused(table):
    assert table.refusal("buy wren talent Dedication cost=201").rule == "genesys.too-little-xp"
    assert table.refusal("buy guard skill cool").rule == "genesys.too-little-xp"


def test_each_rank_of_a_talent_counts_at_the_tier_it_was_bought_in(table):
    assert cost(table, "talent Grit tier=1 ranked") == 5
    assert table.refusal("buy wren talent Grit").rule == "genesys.talent-pyramid"
    assert cost(table, "talent Swift tier=1") == 5
    assert cost(table, "talent Grit") == 10
    assert table.refusal("buy wren talent Berserk tier=2").rule == "genesys.talent-pyramid"
    assert table.refusal("buy wren talent Swift").rule == "genesys.has-talent"
    table.do('expect wren.talents "Grit 2,Swift"')


def test_a_ranked_talent_stops_rising_at_tier_five(table):
    table.do('set wren talents="A 5 (tier 1),B 4 (tier 1),C 4 (tier 1),D 4 (tier 1)"')
    assert cost(table, "talent A") == 25


def test_a_talent_from_a_tree_needs_no_pyramid(table):
    assert cost(table, "talent Dedication cost=25") == 25
    assert "either" in table.mistake("buy wren talent Dodge")


def test_stimpacks_heal_less_each_time_until_sleep(table):
    table.play("item add wren Stimpacks count=2\nwound rook 20")
    left = []
    for verb in ("stimpack", "painkiller") * 3:
        table.do(f"{verb} wren rook")
        left.append(table.get("rook.wounds"))
    assert left == [15, 11, 8, 6, 5, 5]
    assert not table.get("wren.gear.stimpacks.count")
    table.play("heal rook 1\nwound rook 4\nsleep rook\nstimpack rook\nexpect rook.wounds 2")
