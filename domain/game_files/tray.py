"""A game file's moves in the dice tray, with the odds of each outcome worked out from the file."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from hashlib import sha256
from itertools import chain, combinations_with_replacement, count, product
from math import comb, factorial, prod

from ..common.trays import formula_preview
from ..core.commands import DecisionContext
from ..core.dice import Dice
from ..core.dice_formulas import DiceFormula, Group
from ..core.game import Unseen
from ..core.state import State
from ..core.trays import Preview, Tray, formula_dice
from .file_game import FileGame, label_for
from .frame import Frame
from .make_move import MakeMove
from .move_rolls import Typed, choose_outcome, roll_move
from .moves import Call, refusals, take_arguments

_MOST_ROLLS = 500  # that are tried for one tray


def tray(game: FileGame, name: str) -> Tray:
    words = game.parameters[name].values()
    options = [it for it in words if not it.required and it.name != "who"]
    formulas = tuple(it.name for it in words if it.kind in ("dice", "rolled"))
    # Dice that are typed each time, as a weapon's damage is, come with the numbers that suit them.
    repeats = any(it.kind == "dice" for it in words)
    kept = (it.name for it in words if repeats and it.kind in ("dice", "number", "text"))
    rolls = bool(game.moves[name].roll)
    return Tray(
        (*(it.name for it in options), *["secret"] * rolls),
        amounts=tuple(it.name for it in words if it.kind == "rolled"),
        formulas=formulas,
        kept=tuple(kept),
        title=label_for(name),
        rolls=rolls,
    )


def preview(game: FileGame, state: State, made: MakeMove) -> Preview | None:
    move, throws = game.moves[made.move], count()
    if len(made.who) > 1:
        return None
    if not move.roll:
        words = game.parameters[made.move].values()
        amounts = [made.arguments.get(it.name) for it in words if it.kind == "rolled"]
        typed = "+".join(str(it) for it in amounts if it)
        return formula_preview(state, next(iter(made.who), None), typed) if typed else None

    def fixed_face(sides: int) -> int:
        """Where there are too many rolls to count, the same sample is tried each time."""
        return int.from_bytes(sha256(b"%d" % next(throws)).digest()) % sides + 1

    dice = Dice(fixed_face)
    ctx = DecisionContext(state, 0, dice, lambda _: None, waiving=True, recorded=(), story="")
    frame = Frame(game, ctx, next(iter(made.who), None), made.target)
    take_arguments(frame, made.move, Call(made.target, made.arguments), {})
    list(refusals(frame, made.move, move))  # which works out the move's `let` names
    parts = [frame.dice_formula(text) for text in move.roll.values()]
    formula = DiceFormula(tuple(chain(*(it.groups for it in parts))), sum(it.bonus for it in parts))
    exact = _can_be_counted(formula.groups)
    size = sum(group.number for group in formula.groups)
    samples = [((), 1)] * min(_MOST_ROLLS, 10 * _MOST_ROLLS // max(1, size))
    outcomes, totals, ways, known = Counter[str](), 0, 0, frame.locals
    note = "" if exact else "These odds are an estimate."
    for faces, weight in _every_roll(formula.groups) if exact else samples:
        frame.locals, frame.chain.work = dict(known), 0
        totals += weight * (roll_move(frame, move, Typed(faces, None, "")).total or 0)
        ways += weight
        try:
            if outcome := choose_outcome(frame, move):
                outcomes[outcome.name] += weight
        except Unseen:
            note = "The odds depend on numbers that only the GM sees."
            return Preview(formula_dice(formula), formula.bonus, note=note)
    names = dict.fromkeys(it.name for it in move.outcomes if outcomes[it.name])
    odds = tuple((name.replace("-", " "), Fraction(outcomes[name], ways)) for name in names)
    mean = None if odds else Fraction(totals, ways)
    return Preview(formula_dice(formula), formula.bonus, odds, mean, note)


def _can_be_counted(groups: tuple[Group, ...]) -> bool:
    if any(it.explodes or it.rerolled for it in groups):
        return False
    return prod(comb(it.die.sides + it.number - 1, it.number) for it in groups) <= _MOST_ROLLS


def _every_roll(groups: tuple[Group, ...]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each way for the dice to fall, with the number of orders in which it can."""

    def falls(group: Group) -> Iterator[tuple[tuple[int, ...], int]]:
        faces = map(group.shown, range(1, group.die.sides + 1))
        for fell in combinations_with_replacement(faces, group.number):
            yield fell, factorial(group.number) // prod(map(factorial, Counter(fell).values()))

    for each in product(*map(falls, groups)):
        yield tuple(chain(*(fell for fell, _ in each))), prod(orders for _, orders in each)
