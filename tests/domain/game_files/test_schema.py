import pytest

SHEET = """
[constants]
ranks = { novice = 0, veteran = 2 }
[sheet]
Level = { min = 1, start = 1 }
rank = { choices-from = "ranks" }
bonus = { is = "ranks.{rank} + level" }
twice = { is = "bonus * 2" }
hp = { type = "pool" }
grit = { type = "pool", max = "level + 1" }
stress = { type = "track", max = "twice + 2" }
guard = { start = "10 + bonus" }
brave = { start = true }
motto = { type = "text", start = "Onward", copied = false }
tags = { type = "list", start = ["a", "b"] }
[table]
doom = { type = "track", max = 4 }
dire = { is = "doom > 2" }
"""


def sheet(table, who, *keys):
    return [table.get(f"{who}.{key}") for key in keys]


def test_a_new_sheet_starts_from_what_is_given(game):
    table = game(SHEET)
    table.do("character add Nim level=3 rank=vet hp=12 tags=none")
    keys = "bonus", "twice", "hp", "hp.max", "grit", "stress", "stress.max", "guard", "tags"
    assert sheet(table, "nim", *keys) == [5, 10, 12, 12, 4, 0, 12, 15, []]
    assert sheet(table, "mara", "rank", "brave", "motto", "tags", "hp.max") == (
        ["novice", True, "Onward", ["a", "b"], 0]
    )


def test_derived_values_and_limits_follow_a_change(game):
    table = game(SHEET)
    table.do("set mara level=4 grit=1 stress=9")
    table.do("set mara level+=1")
    assert sheet(table, "mara", "twice", "grit", "grit.max", "guard") == [10, 2, 6, 11]
    table.do("set mara level=1")
    assert sheet(table, "mara", "stress", "stress.max", "grit") == [4, 4, 2]


@pytest.mark.parametrize("words", ["level=0", "stress=5", "grit=3", "hp=5 hp.max=4", "stress-=1"])
def test_set_refuses_to_pass_a_limit(game, words):
    assert game(SHEET).refusal(f"set mara {words}").rule == "core.out-of-range"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("bonus=3", "The game works it out as: ranks.{rank} + level"),
        ("levle=3", "Did you mean level?"),
        ("level=high", 'level: "high" is not a whole number'),
        ("rank=master", "Choose from: novice, veteran"),
        ("brave=very", "neither yes nor no"),
    ],
)
def test_a_slip_in_set_names_its_cause(game, words, cause):
    assert cause in game(SHEET).mistake(f"set mara {words}")


def test_a_copy_is_unharmed(game):
    table = game(SHEET)
    table.play("set mara level=2 hp=9 guard=3 motto=Back\nset mara hp=1 grit=0 stress=2")
    table.do("character add Twin like=mara")
    keys = "level", "guard", "hp", "grit", "stress", "motto"
    assert sheet(table, "twin", *keys) == [2, 3, 9, 3, 0, "Onward"]


def test_a_condition_shifts_a_value_while_it_lasts(game):
    table = game(SHEET)
    table.play("scene start\ncondition add mara Blessed level+=2 until=scene")
    assert table.get("mara.twice") == 6
    table.do("scene end")
    assert table.get("mara.twice") == 2


def test_the_tables_values_are_set_by_hand_and_audited(game):
    table = game(SHEET)
    table.play("table set doom=2\ntable set doom+=1")
    assert sheet(table, "table", "doom", "dire") == [3, True]
    assert table.refusal("table set doom=5").rule == "core.out-of-range"
    assert "Did you mean doom" in table.mistake("table set dom=1")
    with table.ledger.reading() as reader:
        assert [it.kind for it in table.ledger.audit(reader).findings] == ["set", "set"]
