"""The chance of each total of a dice formula, worked out by icepool."""

from fractions import Fraction

import icepool

from .dice_formulas import DiceFormula, Group
from .errors import BadInput

MOST_DICE = 100
MOST_TOTALS = 2_000  # that the dice can reach
MOST_KEEPING = 500  # the same, where dice are kept or dropped, which is slower
NEGLIGIBLE = Fraction(1, 10**9)


def totals(formula: DiceFormula) -> dict[int, Fraction]:
    """Each total with its chance, lowest first.

    A die stops exploding once the chance of getting so far is `NEGLIGIBLE`.
    """
    _check_size(formula.groups)
    whole = icepool.Die([formula.bonus])
    for group in formula.groups:
        die = _one_die(group)
        if group.kept == group.number:
            part = group.number @ die
        else:
            part = (die.highest if group.highest else die.lowest)(group.number, group.kept)
        whole = whole + part if group.sign > 0 else whole - part
    ways = whole.denominator()
    return {total: Fraction(count, ways) for total, count in whole.items() if count}


def _explosions(group: Group) -> int:
    depth = 0
    while group.explodes and Fraction(1, group.die.sides ** (depth + 1)) > NEGLIGIBLE:
        depth += 1
    return depth


def _check_size(groups: tuple[Group, ...]) -> None:
    def reach(group: Group) -> int:
        return group.number * group.die.sides * (_explosions(group) + 1)

    if sum(group.number for group in groups) > MOST_DICE:
        raise BadInput(f"Odds are worked out for {MOST_DICE} dice at most.")
    keeping = sum(reach(group) for group in groups if group.kept < group.number)
    if sum(map(reach, groups)) > MOST_TOTALS or keeping > MOST_KEEPING:
        raise BadInput("That roll has too many possible results for its odds. Use fewer dice.")


def _one_die(group: Group) -> icepool.Die[int]:
    """What one die of a group is worth, with its reroll and its explosions."""
    faces = range(1, group.die.sides + 1)
    worths: list[int | icepool.Die[int]] = [group.worth(face) for face in faces]
    for _ in range(_explosions(group)):
        worths[-1] = icepool.Die(worths) + group.worth(faces[-1])
    again: icepool.Die[int] = icepool.Die(worths)
    return icepool.Die([again if f in group.rerolled else worths[f - 1] for f in faces])
