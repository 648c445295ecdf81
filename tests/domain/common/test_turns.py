import pytest


@pytest.fixture(params=["", "genesys"])
def fight(table, request):
    """The same order, with the common events and with a game's own."""
    table.play(f"rules add {request.param}" if request.param else "")
    for name in "ABC":
        table.do(f"character add {name} meter.hp=9 meter.hp.max=9")
    table.play("scene start\ninitiative a,b,c")
    return table


def now(table):
    return table.get("table.round"), table.get("table.turn")


def test_joining_and_leaving_keep_the_round_and_the_turn(fight):
    fight.play("turn next\ncharacter add D\ninitiative add d after=a\ninitiative remove c")
    assert (now(fight), fight.get("table.initiative")) == ((1, "B"), ["A", "D", "B"])
    fight.do("initiative remove b")
    assert now(fight) == (2, "A")


def test_a_turn_passes_over_those_off_stage(fight):
    fight.play("offstage b\nturn next")
    assert now(fight) == (1, "C")


def test_a_condition_lapses_when_the_present_turn_comes_round(fight):
    fight.play("turn next\ncondition add c Slow rounds=2")
    for _ in range(5):
        fight.do("turn next")
    assert fight.get("c.conditions") == ["Slow"]
    assert "C is no longer Slow" in fight.do("turn next").summary
    assert now(fight) == (3, "B")


def test_a_condition_still_lapses_if_its_turn_leaves_the_fight(fight):
    fight.play("turn next\ncondition add a Slow rounds=1\ninitiative remove b\nturn next")
    assert (now(fight), fight.get("a.conditions")) == ((2, "A"), ["Slow"])
    fight.do("turn next")
    assert fight.get("a.conditions") == []


@pytest.mark.parametrize(
    ("lasting", "ending"),
    [
        ("rounds=9", "encounter end"),
        ("until=encounter", "encounter end"),
        ("until=scene", "scene start"),
        ("until=session", "session start"),
        ("", "condition remove a weak"),
    ],
)
def test_a_condition_takes_its_shift_back_when_it_ends(fight, lasting, ending):
    fight.play(f"session start\ncondition add a Weak {lasting} meter.hp.max-=2\nturn next")
    assert fight.get("a.meter.hp.max") == 7
    fight.do(ending)
    assert (fight.get("a.meter.hp.max"), fight.get("a.conditions")) == (9, [])


def test_a_shift_of_soak_leaves_the_armor_out_of_it(table):
    table.play("rules add genesys\ncharacter add A brawn=3\narmor add a Mail soak=2")
    table.do("condition add a Exposed soak-=1")
    assert table.get("a.soak") == 4
    table.do("condition remove a exposed")
    assert table.get("a.soak") == 5


def test_a_secret_fighter_is_in_the_players_order_only_once_revealed(fight):
    seen = fight.players.log()
    fight.play("character add Shade npc secret\ninitiative add shade after=a")
    assert fight.players.log() == seen
    fight.do("turn next")
    assert now(fight.players) == (1, None)
    fight.do("reveal shade veiled")
    assert fight.players.get("table.initiative") == ["A", "Shade", "B", "C"]
    assert now(fight.players) == (1, "Shade")
