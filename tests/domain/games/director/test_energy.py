import pytest

from campaign_ledger.domain.core.errors import BadInput


@pytest.fixture(autouse=True)
def cast(table):
    table.play("""
        rules add director
        character add Tam energy=100 social-energy=20 morale=20
    """)


@pytest.mark.parametrize(
    ("size", "level", "options", "cost"),
    [
        ("1.5", 1, "exertion=4 resistance=2", 6),
        ("1.5", 1, "exertion=minor resistance=extreme", 18),
        ("1.5", 1, "exertion=MOD", 4),
        ("3", 1, "exertion=4 resistance=2", 12),
        ("3", 1, "exertion=4 resistance=2 small", 3),
        ("0.75", 1, "exertion=4 resistance=2 small", 12),
        ("1.5", 0, "exertion=4", 3),
        ("1.5", 5, "exertion=2.5 resistance=1/2", 6),
        ("1.5", 1, "exertion=4 resistance=2 concession=9", 0),
        ("1.5", 5, "exertion=4 resistance=2 consequence=3", 18),
        ("1.5", 1, "exertion=4 concession=9 consequence=3", 3),
        ("3", 5, "cost=7", 7),
        ("3", 5, "exertion=4 resistance=2 cost=7", 7),
        # 2/3 x 3/2 is 1, which rounding each step would lose.
        ("1", 3, "exertion=1", 1),
    ],
)
def test_the_cost(table, size, level, options, cost):
    table.play(f"set tam size={size}\nscene start level={level}\nexert tam {options}")
    assert table.get("tam.energy") == 100 - cost


@pytest.mark.parametrize(
    ("rounding", "costs"), [("nearest", [1, 3, 4, 5]), ("up", [2, 3, 4, 5]), ("down", [1, 2, 3, 5])]
)
def test_rounding_of_quarters(table, rounding, costs):
    table.play(f"rules set director.rounding {rounding}\nscene start level=2")
    for exertion, cost in enumerate(costs, 1):
        table.play(f"set tam energy=100\nexert tam exertion={exertion}")
        assert table.get("tam.energy") == 100 - cost


def test_a_whole_cost_is_not_rounded_by_binary_noise(table):
    # In floats, 0.1 + 0.2 is above 0.3.
    table.play("""
        rules set director.rounding up
        set tam size=15
        exert tam exertion=0.1 resistance=0.2
        expect tam.energy 97
    """)


@pytest.mark.parametrize(
    ("typed", "size"), [("3/2", "1.5"), ("3.0", 3), (".05", "0.05"), ("2/6", "1/3")]
)
def test_size_prints_as_a_decimal_where_that_is_exact(table, typed, size):
    table.do(f"set tam size={typed}")
    assert table.get("tam.size") == size


def test_a_pool_stops_at_nothing_and_the_shortfall_is_told(table):
    assert "runs out of Social Energy, 5 short" in str(table.do("exert tam cost=25 social"))
    assert (table.get("tam.social-energy"), table.get("tam.energy")) == (0, 100)


def test_a_breather_restores_only_energy_up_to_its_maximum(table):
    table.play("""
        exert tam cost=10
        exert tam cost=10 social
        breather tam 4
        expect tam.energy 94
        breather tam 40
        expect tam.energy 100
        expect tam.social-energy 10
        restore tam social 40
        expect tam.social-energy 20
    """)


def test_the_scene_level_holds_unless_the_table_says_otherwise(table):
    table.play("""
        expect table.level 1
        scene start level=4
        scene start
        expect table.level 4 as=players
        rules set director.level.holds no
        rules set director.level.start 2
        scene start
        expect table.level 2
    """)


def test_a_table_changes_the_tiers_and_the_formula(table):
    table.play("""
        rules set director.exertion.heroic 20
        rules set director.resistance.minor 1
        rules set director.standard-size 3
        rules set director.level.offset 1
        rules set director.level.divisor 1
        exert tam exertion=heroic resistance=minor
        expect tam.energy 79
        character add Bruk
        expect bruk.size 3
    """)


@pytest.mark.parametrize(
    "setting",
    [
        "standard-size 0",
        "standard-size tall",
        "level.divisor 0",
        "level.offset -2",
        "exertion.minor -1",
        "exertion.3 5",
        "morale.success-share 2",
        "morale.success-share 1/0",
    ],
)
def test_a_setting_that_could_not_be_played_is_refused(table, setting):
    assert table.refusal(f"rules set director.{setting}").rule == "core.bad-rule"


@pytest.mark.parametrize(
    "line",
    [
        "exert tam exertion=-1",
        "exert tam exertion=1 resistance=-1",
        "exert tam exertion=1 concession=-1",
        "exert tam exertion=1 consequence=-1",
        "exert tam exertion=999999999 resistance=999999999",
        "exert tam cost=-1",
        "breather tam -1",
        "set tam size=0",
        "set tam energy=101",
    ],
)
def test_numbers_out_of_range_are_refused(table, line):
    assert table.refusal(line).rule == "core.out-of-range"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exert tam", "Give exertion="),
        ("exert tam cost=3 concession=1", "only the whole cost="),
        ("exert tam exertion=huge", "minor, moderate, major, extreme"),
        ("exert tam exertion=1/0", "not a number"),
        ("exert tam exertion=1e999999", "not a number"),
        ("exert tam exertion=0.00000000001", "too many digits"),
        ("set tam enrgy=3", "Did you mean energy"),
    ],
)
def test_bad_input_names_the_way_out(table, line, message):
    with pytest.raises(BadInput, match=message):
        table.do(line)


def test_a_pool_that_the_sheet_lacks_says_how_to_give_it(table):
    table.do("character add Bruk")
    assert "set bruk social-energy=N" in table.do("exert bruk cost=1 social").warnings[0]


def test_amending_the_scene_level_prices_later_actions_again(table):
    table.play("""
        scene start level=1
        exert tam exertion=4 resistance=2
        exert tam cost=1
        amend scene:1 to scene start level=5
        expect tam.energy 87
    """)


def test_a_tier_follows_the_correction_of_its_house_rule(table):
    table.play("""
        rules set director.exertion.heroic 20
        mark tier
        exert tam exertion=heroic
        amend tier to rules set director.exertion.heroic 30
        expect tam.energy 70
        refused strike tier
    """)


def test_a_size_is_expected_as_a_fraction_or_a_decimal(table):
    table.play("expect tam.size 3/2\nexpect tam.size 1.5\nexpect tam.size 1.50")
    for wrong in ("2/3", "1", "3/0"):
        assert table.refusal(f"expect tam.size {wrong}").rule == "script.check"


@pytest.mark.parametrize("part", ["exertion", "resistance"])
@pytest.mark.parametrize(
    ("tier", "cost"), [("minor", 2), ("moderate", 4), ("major", 8), ("extreme", 16)]
)
def test_every_tier(table, part, tier, cost):
    table.do(f"exert tam {part}={tier}")
    assert table.get("tam.energy") == 100 - cost


def test_a_pool_may_be_spent_and_restored_exactly(table):
    assert "short" not in str(table.do("exert tam cost=100"))
    assert not table.do("breather tam 100").warnings
