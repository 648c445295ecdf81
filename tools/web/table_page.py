"""The table itself, and the routes that enter something from it."""

from collections.abc import Callable, Mapping

from starlette.responses import Response

from ...domain.core.ruleset import AnyRuleset, games_of
from ...domain.core.state import State
from ...ledger.queries.reader import LATEST, Reader
from ...projections.narration import narrate
from ...projections.sheets import status
from . import forms, submit
from .drawing import draw_page
from .dry_runs import DryRuns
from .menus import character_menus, table_menus
from .served_campaign import Visit


def table(visit: Visit) -> str:
    with visit.ledger.reading() as reader:
        # Every screen asks at the same moment, and most share a view.
        return visit.campaign.kept(reader, visit.access, lambda: _table(visit, reader))


def _games(state: State) -> dict[str, tuple[str, bool]]:
    """Each game's title, and whether it is enabled. Only a first evening's page offers them."""
    games: Mapping[str, AnyRuleset] = state.games
    if not state.story.scene:
        shipped = {name: path.read_text("utf-8") for name, path in games_of(state).files.items()}
        games = games_of(state).with_files(shipped | state.game_files)
    return {name: (it.game.title, name in state.rules) for name, it in games.items()}


def _table(visit: Visit, reader: Reader) -> str:
    state, dry_runs = reader.state(), DryRuns(reader)
    kept = visit.campaign.kept
    entries = kept(reader, "entries", lambda: [narrate(it) for it in reader.latest(LATEST)[::-1]])
    return draw_page(
        "table.html",
        visit,
        reader,
        status=kept(reader, "board", lambda: status(state, reader.title, cards=True)),
        entries=entries,
        menus={it.name: character_menus(dry_runs, it) for it in state.on_stage()},
        table_menus=[] if visit.watching else table_menus(dry_runs),
        games=_games(state),
        may_undo=visit.ledger.offers_undo(reader),
        may_redo=visit.ledger.offers_redo(reader),
    )


ROUTES: list[tuple[str, Callable[..., str | Response], str]] = [
    ("", table, "GET"),
    ("commands", forms.commands, "GET"),
    ("form", forms.form, "POST"),
    ("complete", submit.completions, "POST"),
    ("enter", submit.enter, "POST"),
    ("outcome", submit.outcome, "GET"),
]
