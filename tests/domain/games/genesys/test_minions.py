import pytest


@pytest.fixture
def table(table):
    table.do("character add Thugs npc kind=minion count=4 wounds.max=5 group-skills=brawl")
    return table


@pytest.mark.parametrize(
    ("wounds", "standing"), [(5, 4), (6, 3), (10, 3), (11, 2), (20, 1), (21, 0)]
)
def test_a_member_falls_above_each_threshold(table, wounds, standing):
    table.do(f"wound thugs {wounds}")
    assert table.get("thugs.standing") == standing
    assert table.get("thugs.brawl") == max(0, standing - 1)
    assert table.get("thugs.incapacitated") is (standing == 0)
    assert table.get("thugs.crits.due") == 0


def test_ranks_stop_at_five_and_are_only_in_group_skills(table):
    table.play("set thugs count=9\nexpect thugs.brawl 5\nexpect thugs.melee 0")


@pytest.mark.parametrize("wounds", [0, 1, 5, 6, 10])
def test_a_critical_fells_exactly_one(table, wounds):
    table.do(f"set thugs wounds={wounds}")
    standing = table.get("thugs.standing")
    table.do("crit thugs")
    assert table.get("thugs.standing") == standing - 1
    assert not table.get("thugs.crits")


def test_a_fallen_group_takes_no_more_from_a_critical(table):
    table.do("wound thugs 21")
    assert table.do("crit thugs").warnings == ("Thugs has nobody left standing.",)
    assert table.get("thugs.wounds") == 21


def test_the_answer_leaves_out_the_ranks_that_fall_with_them(table):
    told = str(table.do("wound thugs 6"))
    assert "standing 4 -> 3" in told
    assert "brawl" not in told
    assert "brawl 2 -> 4" in str(table.do("set thugs brawl=4"))
