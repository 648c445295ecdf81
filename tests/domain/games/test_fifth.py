import pytest


@pytest.fixture
def table(table):
    table.play("""
    rules add fifth
    character add Thorn str=16 dex=9 con=14 level=5 hp=20 ac=16 hit-die=10 slots.2=1
    set thorn proficient=athletics,con-save,stealth expertise=stealth
    character add Orc npc hp=15 ac=13
    """)
    return table


def health(table, who="thorn"):
    return tuple(table.get(f"{who}.{key}") for key in ("hp", "state", "death.failures"))


@pytest.mark.parametrize(("level", "bonus"), [(1, 2), (4, 2), (5, 3), (9, 4), (17, 6), (30, 9)])
def test_proficiency_follows_the_level(table, level, bonus):
    table.do(f"set orc level={level}")
    assert table.get("orc.proficiency") == bonus


@pytest.mark.parametrize(
    ("line", "total", "outcome"),
    [
        ("check thorn athletics dc=16 faces=10", 16, "success"),
        ("check thorn str dc=14 faces=10", 13, "failure"),
        ("check thorn stealth faces=10", 15, None),
        ("check thorn arcana bonus=2 advantage faces=4,10", 12, None),
        ("check thorn arcana advantage disadvantage faces=4", 4, None),
        ("save thorn con dc=10 disadvantage faces=15,4", 9, "failure"),
        ("save thorn str dc=30 faces=20", 23, "failure"),
        ("attack thorn orc faces=7", 13, "hit"),
        ("attack thorn orc ability=dex faces=10", 12, "miss"),
        ("attack orc thorn bonus=20 faces=1", 21, "miss"),
        ("attack orc thorn bonus=-9 total=11", 11, "critical"),
    ],
)
def test_a_d20_roll(table, line, total, outcome):
    table.do(line)
    assert (table.get("table.roll.total"), table.get("table.roll.outcome")) == (total, outcome)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("damage thorn 7 resistant", (17, "up", 0)),
        ("damage thorn 7 resistant vulnerable", (14, "up", 0)),
        ("damage thorn 7 half resistant", (19, "up", 0)),
        ("temp-hp thorn 5\ntemp-hp thorn 3\ndamage thorn 6", (19, "up", 0)),
        ("damage thorn 39", (0, "dying", 0)),
        ("damage thorn 40", (0, "dead", 0)),
        ("damage thorn 20\ndamage thorn 1", (0, "dying", 1)),
        ("damage thorn 20\ndamage thorn 0", (0, "dying", 0)),
        ("damage thorn 20\ndamage thorn 20", (0, "dead", 0)),
        ("damage thorn 20\nattack orc thorn 1 faces=20", (0, "dying", 2)),
        ("damage thorn 20\ndeath-save thorn faces=1\ndeath-save thorn faces=9", (0, "dead", 3)),
        (
            "damage thorn 20\ndeath-save thorn faces=2" + "\ndeath-save thorn faces=10" * 3,
            (0, "stable", 0),
        ),
        ("damage thorn 20\nstabilize thorn\ndamage thorn 1", (0, "dying", 1)),
        ("damage thorn 20\ndeath-save thorn faces=1\nheal thorn 99", (20, "up", 0)),
    ],
)
def test_harm(table, lines, expected):
    table.play(lines)
    assert health(table) == expected


def test_damage_for_several_is_rolled_once_and_an_npc_dies_and_loses_its_turn(table):
    table.play("initiative thorn,orc\ndamage thorn,orc 3d6 dice=d6:5,d6:5,d6:6\nturn next")
    assert (health(table), health(table, "orc")) == ((4, "up", 0), (0, "dead", 0))
    assert (table.get("table.turn"), table.get("table.round")) == ("Thorn", 2)


@pytest.mark.parametrize(
    ("before", "line", "rule"),
    [
        ("cast thorn 2\ncast thorn 0", "cast thorn 2", "no-slot"),
        ("", "death-save thorn", "not-dying"),
        ("", "short-rest thorn hit-dice=6", "no-hit-dice"),
        ("damage thorn 20\nstabilize thorn", "long-rest thorn", "down"),
        ("damage thorn 20", "attack thorn orc", "down"),
        ("damage orc 20", "heal orc 1", "dead"),
        ("character add Blank", "damage blank 1", "no-hit-points"),
    ],
)
def test_a_rule_refuses(table, before, line, rule):
    table.play(before)
    assert table.refusal(line).rule == f"fifth.{rule}"


def test_a_change_in_a_group_goes_by_its_label(table):
    assert "Level 2 slots 1 -> 0" in str(table.do("cast thorn 2"))


def test_a_long_rest_gives_back_at_least_one_hit_die_and_ends_temporary_hit_points(table):
    table.play("short-rest orc hit-dice=1\ntemp-hp orc 4\nlong-rest orc")
    assert (table.get("orc.hit-dice"), table.get("orc.temp-hp")) == (1, 0)
