"""A move's roll as it is drawn."""

from msgspec.structs import replace

from ..core.dice_formulas import read_formula
from ..core.events import Event
from ..core.trays import Result, formula_dice, result_of, result_through_veil, without_arithmetic
from .events import MoveMade


@result_of.register
def _move(event: MoveMade) -> Result | None:
    if event.total is None and not event.outcome:
        return None
    dice = formula_dice(read_formula(event.formula), event.faces) if event.formula else ()
    return Result(event.outcome.replace("-", " "), total=event.total, dice=dice)


@result_through_veil.register
def _outcome(event: MoveMade) -> Result | None:
    return Result(event.outcome.replace("-", " ")) if event.outcome else None


@without_arithmetic.register
def _only_the_total(event: MoveMade) -> Event:
    return replace(event, formula="", faces=())
