import msgspec
import pytest

from campaign_ledger.ledger import Forbidden, Ledger
from campaign_ledger.projections.narration import narrate
from tests.conftest import Table

CAST = "rules add director\ncharacter add Tam player=Cy energy=40 social-energy=40 morale=20\n"


def all_that_players_get(script):
    with Ledger.create() as ledger:
        ledger.run(CAST + script)
        with Table(ledger).players.ledger.reading() as reader:
            seen = [
                (step.entry.command, step.entry.events, step.entry.secret, step.after, told.text)
                for step in reader.steps()
                for told in [narrate(step)]
            ]
    return msgspec.json.encode(seen, enc_hook=list)  # a state lists its games by name


@pytest.mark.parametrize(
    "options",
    [
        "exertion=1 resistance=5",
        "exertion=minor resistance=moderate",
        "resistance=5.75",
        "exertion=major resistance=extreme concession=19 consequence=1",
        "exertion=1 resistance=30 cost=6",
    ],
)
def test_actions_of_the_same_cost_look_the_same_to_players(options):
    plain = all_that_players_get("exert tam exertion=6 -- She climbs.")
    assert all_that_players_get(f"exert tam {options} -- She climbs.") == plain
    assert b"costs 6 Energy" in plain
    assert b"She climbs." in plain


def test_the_director_sees_the_arithmetic(table):
    table.play(CAST + "scene start level=2")
    echo = str(table.do("exert tam exertion=4 resistance=minor concession=1 consequence=1"))
    assert "costs 8 Energy" in echo
    assert "(exertion 4 + resistance 2 - concession 1 + consequence 1)" in echo
    assert "x 1.25 for the scene = 7.5" in echo


@pytest.mark.parametrize("line", ["exert tam cost=1", "breather tam 5", "restore tam morale 1"])
def test_rulings_are_not_for_players(table, line):
    table.play(CAST)
    with pytest.raises(Forbidden):
        table.players.do(line)


def test_a_secret_character_leaves_no_trace_before_the_reveal():
    hidden = """
        character add Wight secret size=2 energy=9 morale=2
        mitigation wight fire true-vulnerability
        exert wight exertion=major resistance=2
        morale wight minor risk=3 dc=2 failed
        risk wight hazard=fire -- It smoulders.
    """
    assert all_that_players_get(hidden) == all_that_players_get("")


def test_a_revealed_character_arrives_whole(table):
    table.play(f"""
        {CAST}
        character add Wight secret size=3 energy=9 morale=2 mitigation.fire=true-vulnerability
        exert wight exertion=2
        morale wight minor risk=3 dc=2 failed
        reveal wight
        exert wight exertion=1
        expect wight.energy 3 as=players
        expect wight.panicked yes as=players
    """)
    assert table.players.values() == table.values()
