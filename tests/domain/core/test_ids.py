import pytest

from campaign_ledger.domain.core.commands import EarlierEntry
from campaign_ledger.domain.core.ids import renumbered
from campaign_ledger.domain.engine import decide_again
from campaign_ledger.domain.registry import SHIPPED_GAMES
from tests.random_play import GAMES, staged


def shifted(number):
    return number + 1000


@pytest.mark.parametrize("game", GAMES)
def test_a_renumbered_line_is_decided_the_same_way(game):
    """The stages use every command and event, so an id declared as a bare `int` fails here."""
    state, earlier = SHIPPED_GAMES.empty_state(), {}
    with staged(game).reading() as reader:
        for original in reader.entries():
            entry = renumbered(original, shifted)
            decision = decide_again(state, entry, earlier.get)
            assert (entry.number, entry.events) == (original.number + 1000, decision.events)
            assert decision.agrees_with(entry)
            assert renumbered(entry, lambda number: number - 1000) == original
            state, earlier[entry.number] = (
                decision.state,
                EarlierEntry(entry.command.story, entry.events),
            )
