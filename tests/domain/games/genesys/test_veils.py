"""A fight against veiled NPCs must read the same to players, whatever the hidden numbers are."""

import pytest

from campaign_ledger.ledger import Ledger
from campaign_ledger.projections.rolls import roll_of
from tests.conftest import Table, seeded_roller

FIGHT = """
rules add genesys
character add Rook player=Sam brawn=3 melee=2
weapon add rook Pick skill=melee damage=+2 crit=2 qualities="Pierce 1"
character add Vex veiled kind=nemesis adversary=1 defence=1 {vex}
character add Thugs veiled kind=minion group-skills=brawl {thugs}
weapon add vex Whip skill=melee damage=6 {whip}
initiative roll rook,vex,thugs result=3s,2s,1s
"""
NUMBERS = [
    {"vex": "wounds.max=20 soak=2", "thugs": "count=3 wounds.max=9", "whip": "crit=2"},
    {
        "vex": "wounds.max=31 soak=4 talents=Parry",
        "thugs": "count=5 wounds.max=11",
        "whip": 'crit=3 qualities="Burn 2"',
    },
]


def as_sam_sees_it(numbers):
    with Ledger.create() as ledger:
        gm = Table(ledger)
        gm.play(FIGHT.format(**numbers))
        sam = gm.player("Sam")
        lines = ["attack rook pick vex result=1s+4a", "spend rook crit roll=20"]
        answers = [str(sam.do(line)) for line in lines]
        assert gm.get("vex.crits") == [20]
        gm.play("""
            turn next
            attack vex whip rook result=1s+3a
            spend vex crit roll=40
            turn next
            turn next
        """)
        lines = ["attack rook pick thugs result=1s+2a", "spend rook crit"]
        answers += [str(sam.do(line)) for line in lines]
        return answers, sam.log(), sam.values()


def test_players_learn_none_of_the_numbers():
    first, second = map(as_sam_sees_it, NUMBERS)
    assert first == second
    assert "1 of Thugs falls." in first[0][-1]


@pytest.fixture
def table():
    with Ledger.create() as ledger:
        ledger.roller = seeded_roller()
        yield Table(ledger)


@pytest.mark.parametrize(
    "line", ["attack rook pick vex", "check rook stealth vs=vex vs-skill=vigilance"]
)
def test_the_ledger_rolls_for_a_player_against_a_veiled_sheet(table, line):
    table.play(FIGHT.format(**NUMBERS[0]))
    answer = str(table.player("Sam").do(line))
    assert "the opposition" in answer
    assert "Adversary" not in answer and "Willpower" not in answer


SHEETS = ["", "adversary=2 defence=2 willpower=4 vigilance=3 brawn=5 melee=4 wounds=9"]


@pytest.mark.parametrize("how", ["veiled", "npc secret"])
@pytest.mark.parametrize(
    ("line", "own_dice"),
    [
        ("attack rook pick vex boost=1", ["proficiency", "proficiency", "ability", "boost"]),
        ("attack rook pick vex result=wash,1f", ["proficiency"] * 3),
        ("check rook cool vs=vex vs-skill=vigilance", ["ability"] * 2),
        ("medicine rook vex", ["ability"] * 2),
        ("check rook melee difficulty=1 assist=vex", []),
    ],
)
def test_a_pool_shows_players_no_die_that_a_hidden_sheet_could_change(how, line, own_dice):
    def seen(sheet):
        with Ledger.create() as ledger:
            ledger.roller = lambda sides: 1  # every die's blank face
            gm = Table(ledger)
            gm.play(f"""
                rules add genesys
                rules set genesys.washes.reroll {"yes" if "wash" in line else "no"}
                character add Rook player=Sam brawn=3 melee=2
                weapon add rook Pick skill=melee damage=+2
                character add Vex {how} kind=nemesis wounds.max=12 {sheet}
                {line}
            """)
            with gm.players.ledger.reading() as reader:
                step = reader.latest(1)[0]
            return gm.log()[-1], (gm.players.log(), gm.players.values(), roll_of(step))

    (truth, first), (other_truth, second) = map(seen, SHEETS)
    assert truth != other_truth
    assert first == second
    assert [die.name for throw in first[2].throws for die in throw] == [*own_dice, "hidden dice"]
