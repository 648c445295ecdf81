"""Making a move: its arguments and its refusals, then its roll, its outcome and its steps."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..common.rolls import formula_for
from ..core.commands import DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.names import counted, listed
from .definition import Move
from .events import MoveCounted
from .file_game import FileGame, file_game, label_for
from .frame import Frame, is_hidden
from .last_rolls import keep, last_roll, revise, run_outcome
from .move_rolls import Typed, choose_outcome, headline, roll_move
from .state import Result, period, table_of, uses_key
from .steps import apply_changes, run_step


class Call(NamedTuple):
    """What was typed after a move's name and its characters."""

    target: int | None = None
    arguments: Mapping[str, bool | int | str] = {}
    faces: tuple[int, ...] = ()
    total: int | None = None
    outcome: str = ""
    secret: bool = False


def make_move(
    ctx: DecisionContext, game_name: str, name: str, actors: tuple[int, ...], call: Call
) -> Iterator[Event]:
    game = file_game(ctx.state, game_name)
    _check_call(game, name, actors, call)
    rolled: dict[str, int] = {}  # dice typed for a number are rolled once, for all who act
    for who in dict.fromkeys(actors) or [None]:
        frame = Frame(game, ctx, who, call.target)
        frame.secret = call.secret or ctx.chain.secret
        frame.check_sheet()
        take_arguments(frame, name, call, rolled)
        yield from _play(frame, name, game.moves[name], call)


def _misfit(problem: str) -> Refusal:
    return Refusal("core.bad-move", problem)


def _check_call(game: FileGame, name: str, actors: tuple[int, ...], call: Call) -> None:
    """After a correction, the file in force may not be the one that the line was typed for."""
    if not (move := game.moves.get(name)):
        raise _misfit(f"{game.title} has no move {name} at this point.")
    parameters = game.parameters[name]
    given = {*call.arguments, *["who"] * bool(actors), *["target"] * bool(call.target)}
    for key in sorted(given - parameters.keys()):
        raise _misfit(f"{name} takes no {key} at this point.")
    for key, parameter in parameters.items():
        if key in call.arguments and (problem := parameter.problem(call.arguments[key])):
            raise _misfit(problem)
        if parameter.required and key not in given and not (key == "outcome" and call.outcome):
            raise _misfit(f"{name} needs {key} at this point.")
    if len(actors) > 1 and not move.several:
        raise _misfit(f"{name} is for one character at this point.")
    if call.outcome and all(it.name != call.outcome for it in move.outcomes):
        raise _misfit(f"{name} has no outcome {call.outcome} at this point.")
    typed = bool(call.faces) + (call.total is not None) + bool(call.outcome and move.roll)
    if typed > 1:
        raise BadInput("Give only one of faces=, total= and outcome=.")
    if typed and not move.roll:
        raise _misfit(f"{name} rolls no dice at this point.")
    if typed and len(actors) > 1:
        raise BadInput("Each character rolls their own dice. Enter real dice one by one.")


def take_arguments(frame: Frame, name: str, call: Call, rolled: dict[str, int]) -> None:
    for key, parameter in frame.game.parameters[name].items():
        if parameter.kind in ("character", "outcome"):
            continue
        value: Result | None = call.arguments.get(key, parameter.default)
        if value is None:
            frame.absent.add(key)
            value = 0 if parameter.kind in ("number", "rolled") else ""
        elif parameter.kind in ("dice", "rolled"):
            # Typed dice may name the character's own numbers, and nothing else.
            formula, from_sheet = formula_for(frame.state, frame.who, str(value), needs_dice=False)
            if from_sheet and frame.who and is_hidden(frame.state.subjects[frame.who]):
                frame.veiled_locals.add(key)
            value = str(formula)
            if parameter.kind == "rolled":
                if key not in rolled:
                    rolled[key] = frame.roll(value, 1, key) - formula.bonus
                value = rolled[key] + formula.bonus  # each adds the numbers of their own sheet
        frame.locals[key] = value
        if frame.chain.veiled and key in call.arguments:
            frame.veiled_locals.add(key)


def refusals(frame: Frame, name: str, move: Move) -> Iterator[tuple[str, str]]:
    """Each rule that says no, with its message. This gives the frame the move's `let` names."""
    user = frame.state.subjects[frame.who].name if frame.who else "The table"
    if move.answers and frame.value("last.move") not in move.answers:
        moves = listed(move.answers, "or")
        yield (
            "nothing-to-answer",
            f"{name} must follow {user}'s own roll of {moves}, in this scene.",
        )
    for key, formula in move.let.items():
        frame.let(key, formula)
    found = [(it.rule or name, frame.said(it.say)) for it in move.refuse if frame.evaluate(it.when)]
    yield from found
    if move.when and not (found or frame.evaluate(move.when)):
        yield name, f"{user} cannot use {name} now. It needs: {move.when}"
    if move.limit and _uses(frame, name, move) >= (limit := frame.number(move.limit)):
        times = "once" if limit == 1 else counted(limit, "time")
        per = move.per or "scene"
        yield "limit", f"{user} can use {name} {times} in each {per}, and has none left."


def _uses(frame: Frame, name: str, move: Move) -> int:
    uses = table_of(frame.state, frame.game.name).uses.get(uses_key(name, frame.who))
    return uses.count if uses and uses.period == period(frame.state, move.per or "scene") else 0


def _play(frame: Frame, name: str, move: Move, call: Call) -> Iterator[Event]:
    game, earlier = frame.game.name, last_roll(frame, frame.who)
    for rule, message in refusals(frame, name, move):
        frame.ctx.refuse(f"{game}.{rule}", message)
    thrown = roll_move(frame, move, Typed(call.faces, call.total, call.outcome))
    outcome = choose_outcome(frame, move, call.outcome)
    usual = f"{{who}} uses {name.replace('-', ' ')}" + " on {target}" * bool(frame.target)
    yield headline(frame, name, move.tell or (usual if frame.who else label_for(name)), thrown)
    if move.limit:
        count = _uses(frame, name, move) + 1
        yield MoveCounted(
            game, name, move.per or "scene", count, frame.who, secret=frame.is_secret()
        )
    revisions = []
    for whose, formula in move.revise.items():
        frame.read_hidden = False
        who = frame.who if whose == "who" else frame.target
        revisions.append((who, frame.number(formula), frame.read_hidden))
    yield from apply_changes(frame, move)
    effects = yield from run_outcome(frame, outcome)
    for step in move.steps:
        yield from run_step(frame, step)
    for who, amount, veiled in revisions:
        if who and amount:
            yield from revise(frame, who, amount, veiled=veiled)
    yield from keep(frame, name, move, earlier, effects)
