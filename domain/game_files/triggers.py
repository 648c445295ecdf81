"""What a game file does by itself as sessions, scenes and turns go by, and its reminders."""

from collections.abc import Iterator
from contextlib import suppress

from ..core import limits
from ..core.commands import DecisionContext
from ..core.errors import BadInput, LedgerError
from ..core.events import Event
from ..core.state import State
from ..core.subjects import Character
from .definition import Moment
from .file_game import FileGame, file_game
from .frame import Frame
from .steps import run_trigger


def _concerns(game: FileGame, character: Character) -> bool:
    return not character.retired and game.sheet_game in ("", character.game)


def fire(ctx: DecisionContext, name: str, moment: Moment) -> Iterator[Event]:
    game, turns = file_game(ctx.state, name), ctx.state.turns
    present = {"round-start": turns.order, "turn-start": [turns.up or 0]}
    everyone = map(ctx.state.subjects.__getitem__, present.get(moment, ctx.state.subjects.active))
    cast = [each.id for each in everyone if _concerns(game, each)]
    if not ctx.chain.depth:  # a large cast is no sign of a loop
        ctx.chain.work -= len(cast) * limits.CHARACTER_WORK
    for trigger in game.definition.on[moment]:
        for who in [None] if trigger.for_ == "table" else cast:
            try:
                yield from run_trigger(Frame(game, ctx, who), trigger)
            except BadInput as problem:
                if ctx.chain.depth:
                    raise
                # With a waiver, a mistake in the file does not hold up the evening.
                ctx.refuse(f"{name}.faulty-trigger", f"The trigger on.{moment} fails. {problem}")
                break


def reminders(game: FileGame, state: State) -> Iterator[str]:
    cast = [each.id for each in state.on_stage() if _concerns(game, each)]
    for who in [None, *cast]:
        frame = Frame(game, state, who)
        for reminder in game.definition.reminders:
            with suppress(LedgerError):  # a faulty formula must not take `status` away
                if (reminder.for_ == "table") == (who is None) and frame.evaluate(reminder.when):
                    yield frame.said(reminder.say)
