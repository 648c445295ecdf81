"""The page of the table itself."""

from ...domain.core.state import State
from ...ledger.queries.reader import Reader
from ...projections.sheets import status
from . import board
from .advice import advised
from .drawing import draw_page
from .dry_runs import DryRuns
from .menus import character_buttons, stash_buttons, table_buttons
from .served_campaign import Visit
from .setup_page import game_titles
from .undo_offers import undo_offers


def table(visit: Visit) -> str:
    with visit.ledger.reading() as reader:
        # Every screen asks at the same moment, and most share a view.
        return visit.campaign.kept(reader, visit.access, lambda: _table(visit, reader))


def _games(state: State) -> dict[str, tuple[str, bool]]:
    """Each game's title, and whether it is enabled. Only a first evening's page offers them."""
    titles = {} if state.story.scene else game_titles(state)
    return {name: (title, name in state.rules) for name, title in titles.items()}


def _table(visit: Visit, reader: Reader) -> str:
    state, dry_runs = reader.state(), DryRuns(reader)
    now = visit.campaign.kept(reader, "board", lambda: status(state, reader.title, cards=True))
    shared, turns = table_buttons(dry_runs)
    return draw_page(
        "table.html",
        visit,
        reader,
        status=now,
        entries=board.latest(visit.campaign, reader),
        buttons={it.name: character_buttons(dry_runs, it) for it in state.on_stage()},
        shared_buttons=shared,
        turn_buttons=turns,
        order=board.turn_order(state),
        round=state.turns.round,
        standing=board.standing(state),
        stashes=[(it, stash_buttons(dry_runs, it)) for it in board.stashes(state)],
        reminders=[advised(text, dry_runs) for text in now.reminders],
        games=_games(state),
        offers=undo_offers(visit.ledger, reader),
    )
