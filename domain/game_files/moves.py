"""Making a move: its arguments, its refusals, its roll and its outcome. Then come its steps."""

from collections.abc import Iterator
from typing import NamedTuple

from ..common.rolls import formula_for
from ..core.commands import DecisionContext
from ..core.dice_formulas import Rolled, roll_formula
from ..core.errors import BadInput, LedgerError, Refusal
from ..core.events import Event
from ..core.names import counted, listed
from ..core.state import State
from .definition import Move, Outcome
from .events import MoveCounted, MoveMade, RollKept
from .file_game import FileGame, file_game, label_for
from .frame import OF_A_ROLL, Frame
from .state import KeptRoll, Result, period, table_of, uses_key
from .steps import apply_changes, names_a_secret, run_chosen, run_step


class Call(NamedTuple):
    """What was typed after a move's name and its characters."""

    target: int | None
    arguments: dict[str, bool | int | str]
    faces: tuple[int, ...]
    total: int | None
    outcome: str
    secret: bool


def make_move(
    ctx: DecisionContext, game_name: str, name: str, actors: tuple[int, ...], call: Call
) -> Iterator[Event]:
    game = file_game(ctx.state, game_name)
    _check_call(game, name, actors, call)
    rolled: dict[str, Result] = {}  # dice typed for a number are rolled once, for all who act
    for who in dict.fromkeys(actors) or [None]:
        frame = Frame(game, ctx, who, call.target)
        frame.secret = call.secret
        frame.check_sheet(who)
        _take_arguments(frame, name, call, rolled)
        yield from _play(frame, name, game.moves[name], call)


def is_open(game: FileGame, state: State, move: Move, who: int | None) -> bool:
    """Whether a move's `when` and `answers` allow it now, which is when it has a button."""
    frame = Frame(game, state, who)
    try:
        follows = not move.answers or frame.value("last.move") in move.answers
        return follows and bool(not move.when or frame.evaluate(move.when))
    except LedgerError:
        return False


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
    typed = bool(call.faces) + (call.total is not None) + bool(call.outcome and move.roll)
    if typed > 1:
        raise BadInput("Give only one of faces=, total= and outcome=.")
    if typed and not move.roll:
        raise _misfit(f"{name} rolls no dice at this point.")
    if typed and len(actors) > 1:
        raise BadInput("Each character rolls their own dice. Enter real dice one by one.")


def _take_arguments(frame: Frame, name: str, call: Call, rolled: dict[str, Result]) -> None:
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
            if from_sheet and frame.who and frame.state.subjects[frame.who].veiled:
                frame.veiled_locals.add(key)
            value = str(formula)
            if parameter.kind == "rolled":
                if key not in rolled:
                    rolled[key] = frame.roll(value, 1, key)
                value = rolled[key]
        frame.locals[key] = value


def _play(frame: Frame, name: str, move: Move, call: Call) -> Iterator[Event]:
    answered = _answered(frame, name, move)
    for key, formula in move.let.items():
        frame.let(key, formula)
    for each in move.refuse:
        if frame.evaluate(each.when):
            frame.ctx.refuse(f"{frame.game.name}.{each.rule or name}", frame.said(each.say))
    if move.when and not (frame.ctx.waived or frame.evaluate(move.when)):
        problem = f"{name} cannot be used now. It needs: {move.when}"
        frame.ctx.refuse(f"{frame.game.name}.{name}", problem)
    counted_use = _count_use(frame, name, move)
    formula, faces = _roll(frame, move, call)
    outcome = _outcome(frame, name, move, call)
    yield _headline(frame, name, move, formula, faces)
    yield from [counted_use] if counted_use else ()
    if frame.who and frame.game.keeps_rolls and (move.roll or move.outcomes or move.answers):
        veiled = answered.veiled or bool(frame.veiled_locals)
        kept = KeptRoll(answered.values | frame.locals | {"move": name}, veiled or frame.secret)
        yield RollKept(frame.game.name, frame.who, kept, secret=kept.veiled)
    yield from apply_changes(frame, move)
    yield from run_chosen(frame, outcome) if outcome else ()
    for step in move.steps:
        yield from run_step(frame, step)


def _answered(frame: Frame, name: str, move: Move) -> KeptRoll:
    if not (move.answers and frame.who):
        return KeptRoll()
    kept = table_of(frame.state, frame.game.name).rolls.get(frame.who, KeptRoll())
    if kept.values.get("move") not in move.answers:
        frame.ctx.refuse(
            f"{frame.game.name}.nothing-to-answer",
            f"{name} must follow a roll of {listed(move.answers, 'or')}, and "
            f"{frame.state.subjects[frame.who].name}'s latest is not one.",
        )
    return kept


def _count_use(frame: Frame, name: str, move: Move) -> MoveCounted | None:
    if not move.limit:
        return None
    state, game, limit = frame.state, frame.game.name, frame.number(move.limit)
    uses = table_of(state, game).uses.get(uses_key(name, frame.who))
    count = uses.count if uses and uses.period == period(state, move.per) else 0
    if count >= limit:
        times = "once" if limit == 1 else counted(limit, "time")
        user = state.subjects[frame.who].name if frame.who else "The table"
        frame.ctx.refuse(
            f"{game}.limit", f"{user} can use {name} {times} in each {move.per}, and has none left."
        )
    return MoveCounted(game, name, move.per, count + 1, frame.who, secret=frame.secret)


def _roll(frame: Frame, move: Move, call: Call) -> tuple[str, tuple[int, ...]]:
    """Give the frame the names of the roll. Returns its formula and its faces."""
    dice, written, faces = frame.ctx.dice, "", tuple[int, ...]()
    if call.outcome and move.roll:
        dice.note_typed("roll", call.outcome)
        return written, faces
    frame.unveiled = False
    formula = frame.dice_formula(move.roll) if move.roll else None
    if formula and call.total is not None:
        dice.note_typed("roll", str(call.total))
        frame.locals |= {"total": call.total, "natural": call.total - formula.bonus}
    elif formula:
        rolled = roll_formula(formula, dice, "roll", call.faces)
        frame.locals |= _read_off(rolled)
        written, faces = str(formula) if formula.groups else "", rolled.faces
    veiled = frame.unveiled
    if move.total and call.total is None:
        frame.locals["total"] = frame.number(move.total)
    if veiled or frame.unveiled:
        frame.veiled_locals.update(OF_A_ROLL[:-1])
    return written, faces


def _read_off(rolled: Rolled) -> dict[str, Result]:
    faces = rolled.standing
    return {
        "total": rolled.total,
        "natural": rolled.natural,
        "faces": faces,
        "highest": max(faces, default=0),
        "lowest": min(faces, default=0),
        "matches": max(map(faces.count, set(faces)), default=0),
    }


def _outcome(frame: Frame, name: str, move: Move, call: Call) -> Outcome | None:
    if call.outcome:
        found = next((it for it in move.outcomes if it.name == call.outcome), None)
        if found is None:
            raise _misfit(f"{name} has no outcome {call.outcome} at this point.")
    else:
        found = next((it for it in move.outcomes if not it.when or frame.evaluate(it.when)), None)
    if move.outcomes:
        frame.locals["outcome"] = found.name if found else ""
    return found


def _headline(frame: Frame, name: str, move: Move, formula: str, faces: tuple[int, ...]) -> Event:
    words = name.replace("-", " ")
    usual = f"{{who}} uses {words}" + " on {target}" * bool(frame.target)
    text, veiled_text = frame.sentence(move.tell or (usual if frame.who else label_for(name)))
    # A pool of no dice that gives nothing is no roll to tell of.
    total = (
        frame.locals.get("total") if formula or not move.roll or frame.locals.get("total") else None
    )
    veiled = bool(veiled_text) or "total" in frame.veiled_locals
    veiled |= bool(frame.who and frame.state.subjects[frame.who].veiled)
    behind_veil = veiled and not (frame.secret or names_a_secret(frame))
    return MoveMade(
        *(text, frame.who, frame.target, veiled_text, name, formula, faces),
        total=total if isinstance(total, int) else None,
        outcome=str(frame.locals.get("outcome", "")),
        secret=frame.secret or behind_veil,
        behind_veil=behind_veil,
    )
