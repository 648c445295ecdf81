"""A move's roll, its outcome, and the sentence that tells them."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from ..core.dice_formulas import DiceFormula, roll_formula
from ..core.errors import BadInput
from ..core.events import Event
from .definition import Move, Outcome
from .events import MoveMade
from .frame import OF_A_ROLL, Frame
from .state import Result


class Typed(NamedTuple):
    """What a person read off real dice: at most one of these."""

    faces: tuple[int, ...]
    total: int | None
    outcome: str


class Thrown(NamedTuple):
    formula: str = ""
    faces: tuple[int, ...] = ()
    total: int | None = None


def roll_move(frame: Frame, move: Move, typed: Typed) -> Thrown:
    """This gives the frame the names of the roll."""
    dice, thrown = frame.ctx.dice, Thrown()
    if typed.outcome and move.roll:
        dice.note_typed("roll", typed.outcome)
        return thrown
    frame.read_hidden, known = False, set(frame.locals)
    parts = {name: frame.dice_formula(text) for name, text in move.roll.items()}
    groups = tuple(group for part in parts.values() for group in part.groups)
    formula = DiceFormula(groups, sum(part.bonus for part in parts.values()))
    if typed.total is not None:
        if not move.total and typed.total not in formula.reach():
            raise BadInput(f"{formula} cannot give {typed.total}.")
        dice.note_typed("roll", str(typed.total))
        frame.locals |= {"total": typed.total, "natural": typed.total - formula.bonus}
        frame.read_hidden |= frame.chain.veiled
    elif move.roll:
        rolled = roll_formula(formula, dice, "roll", typed.faces)
        frame.locals |= {"total": rolled.total, "natural": rolled.natural}
        frame.locals |= _read_off(iter(rolled.standing), parts)
        thrown = Thrown(str(formula) if groups else "", rolled.faces)
    if move.total and typed.total is None:
        frame.locals["total"] = frame.number(move.total)
    if frame.read_hidden:
        frame.veiled_locals |= frame.locals.keys() - known
    total = frame.locals.get("total")
    # A pool of no dice that gives nothing is no roll to tell of.
    nothing = move.roll and not (groups or total or move.outcomes)
    return thrown._replace(total=total) if isinstance(total, int) and not nothing else thrown


def _read_off(
    groups: Iterator[tuple[int, ...]], parts: dict[str, DiceFormula]
) -> dict[str, Result]:
    named = {name: tuple(chain(*islice(groups, len(it.groups)))) for name, it in parts.items()}
    faces = tuple(chain(*named.values()))
    return {
        "faces": faces,
        "highest": max(faces, default=0),
        "lowest": min(faces, default=0),
        "matches": max(map(faces.count, set(faces)), default=0),
        **{f"faces.{name}": own for name, own in named.items() if name},
    }


def choose_outcome(frame: Frame, move: Move, typed: str = "") -> Outcome | None:
    def fits(outcome: Outcome) -> bool:
        if typed:
            return outcome.name == typed
        return not outcome.when or bool(frame.evaluate(outcome.when))

    found = next(filter(fits, move.outcomes), None)
    if move.outcomes:
        frame.locals["outcome"] = found.name if found else ""
    return found


def headline(frame: Frame, move: str, template: str, thrown: Thrown) -> Event:
    text, veiled_text = frame.sentence(template)
    veiled = bool(veiled_text) or not frame.veiled_locals.isdisjoint(OF_A_ROLL)
    veiled |= bool(frame.who and frame.state.subjects[frame.who].veiled)
    return MoveMade(
        *(text, frame.who, frame.target, veiled_text, move, *thrown),
        outcome=str(frame.locals.get("outcome", "")),
        **frame.secrecy(veiled=veiled),
    )
