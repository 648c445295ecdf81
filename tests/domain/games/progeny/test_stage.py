"""What holds after every line of the stage script."""

from pathlib import Path

from campaign_ledger.domain.games.progeny import RULESET
from campaign_ledger.domain.games.progeny.state import GAME
from tests.domain.games.progeny.invariants import check

STAGE = Path(__file__).parents[3] / "stages" / "progeny.play"


def played(table):
    for line in STAGE.read_text("utf-8").splitlines()[1:]:
        table.play(line)
        yield table.state


def test_the_invariants_hold_for_the_gm_and_for_players(table):
    for state in played(table):
        check(state)
        check(table.players.state)


def test_every_shortcut_on_offer_is_accepted(table):
    tried = set()
    for state in played(table):
        for character in [None, *(character for character, _ in GAME.sheets(state))]:
            for shortcut in RULESET.shortcuts(state, character):
                line = shortcut.line.format(who=character and character.name)
                if shortcut.ready and not shortcut.form and line not in tried:
                    tried.add(line)
                    table.do(line)
                    table.do("undo")
    assert {"token spend", "cutscene Tull repair crit", 'capacity Mara "Wit" +1'} <= tried


def test_each_line_of_a_sheet_shows_one_of_its_values(table):
    for state in played(table):
        for character, sheet in GAME.sheets(state):
            parts = character, sheet, GAME.rules(state)
            stats = list(RULESET.sheet_stats(*parts))
            assert {stat.key for stat in stats} <= RULESET.sheet_values(*parts).keys()
            assert {item.name for item in character.items.values()} <= {s.label for s in stats}
