import pytest

from campaign_ledger.projections.stats import stats

HOLDS = """
[sheet]
xp = 0
hold = 0
marked = false
luck = 9
bond = { per = "character", min = -2, max = 3, start = 1 }
[table]
doom = 0

[moves.brave]
usage = "brave WHO [TARGET]"
players = true
roll = "2d6"
outcomes = [
  { name = "strong", when = "total >= 10" },
  { name = "weak", when = "total >= 7" },
  { name = "miss", change = { xp = 1, table.doom = 2 }, set = { marked = true } },
]

[moves.read]
like = "brave"
outcomes = [
  { name = "weak", change = { hold = 1, "bond.{target}" = 1 } },
  { name = "miss", tell = "Oh no." },
]

[moves.aid]
usage = "aid WHO TARGET"
like = "brave"
roll = "2d6 + bond.{target}"
revise = { target = "1 if total >= 7 else 0" }

[moves.spend]
usage = "spend WHO POINTS"
players = true
answers = ["brave", "spend"]
change = { luck = "-points" }
revise = { who = "points" }

[moves.again]
answers = "brave"
roll = "d6"
steps = [{ tell = "It was {last.total}." }]
"""


@pytest.fixture
def table(game):
    return game(HOLDS)


def values(table):
    return [table.get(it) for it in ("mara.xp", "mara.marked", "mara.hold", "table.doom")]


def test_a_revised_roll_trades_its_outcome_for_the_new_one(table):
    table.play("read mara tull faces=3,3\nset mara xp+=5")
    assert table.log()[-2].endswith("miss. Oh no.")
    assert values(table) == [6, True, 0, 2]
    table.player("Ben").do("aid tull mara faces=3,3")
    assert table.log()[-1] == (
        "Tull uses aid on Mara: 2d6+1 gives 7 (3, 3), weak. Mara's roll is now: 7, weak."
    )
    assert values(table) == [5, False, 1, 0]
    assert table.get("mara.bond.tull") == 2
    with table.ledger.reading() as reader:
        assert (
            sum(
                it.total
                for it in stats(reader.tallies(reader.head, None), reader.state())["Outcomes"]
            )
            == 2
        )


def test_an_outcome_that_stays_does_not_happen_twice(table):
    table.play("brave mara faces=2,2\nspend mara 1\nspend mara 1")
    assert values(table) == [1, True, 0, 2]
    table.do("spend mara 4")
    assert values(table) == [0, False, 0, 0]
    assert (table.get("table.roll.outcome"), table.get("mara.luck")) == ("strong", 3)


@pytest.mark.parametrize(
    "before", ["brave mara\nscene start", "brave mara\nsession start", "brave mara secret"]
)
def test_an_old_or_a_secret_roll_cannot_be_answered(table, before):
    table.play(before)
    for line in ("spend mara 1", "aid tull mara faces=6,6"):
        assert table.refusal(line).rule == "trial.nothing-to-answer"


def test_last_is_the_earlier_roll_all_through_a_move(table):
    table.play("brave mara faces=2,3\nagain mara faces=1")
    assert table.log()[-1].endswith("It was 5.")


def test_a_typed_outcome_has_no_total_to_read(table):
    table.do("brave mara outcome=weak")
    assert "needs the total of Mara's latest roll" in table.mistake("again mara")
    assert "2d6 cannot give 13" in table.mistake("brave mara total=13")


def test_a_value_towards_another_follows_their_name(table):
    table.play('character add "Old Pike" npc\nset mara bond.old=3\nread mara old faces=4,4')
    table.do("character rename old Eel")
    assert table.get("mara.bond.eel") == 3
    table.do("aid mara eel faces=1,1")
    assert table.get("table.roll.total") == 5
    assert table.refusal("set mara bond.eel=4").rule == "core.out-of-range"
    table.do("character add Twin like=mara")
    assert table.get("twin.bond.eel") is None


def test_an_open_sheet_has_no_value_towards_a_secret(table):
    table.do("character add Shade npc secret")
    assert table.refusal("set mara bond.shade=1").rule == "core.still-secret"


def test_a_bond_is_added_to_by_hand(table):
    table.do("set mara bond.tull+=1")
    assert table.get("mara.bond.tull") == 2
