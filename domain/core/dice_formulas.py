"""Dice as people type them: `2d6+1`, `4d6dl1`, `3d6!`, `2d6r1`, `8d10>=7`, `4dF`, `d20+str.mod`."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from . import limits
from .dice import FATE_DIE, Dice, Die
from .errors import BadInput
from .field_text import integer
from .names import counted

_FATE_OFFSET = 2  # a Fate die's faces 1 to 3 stand for -1, 0 and +1
_MODIFIER = r"(!)|r(<=?)?([0-9]+)|([kd][hl])([0-9]*)|([<>]=?)([0-9]+)"
_TERM = (
    r"([+-])(?:([0-9]*)d([0-9]+|%|f)((?:!|r(?:<=?)?[0-9]+|[kd][hl][0-9]*|[<>]=?[0-9]+)*)"
    r"|(?P<number>[0-9]+)"
    r"|(?P<name>[^\W\d_][\w.]*+(?>-[^\W\d_][\w.]*+)*+))(?=[+-]|$)"
)

# Gives the whole number behind a name, or None if there is no such name.
ValueOf = Callable[[str], int | None]


class Group(NamedTuple):
    """Some like dice, and how they are read."""

    sign: int
    number: int
    die: Die
    kept: int
    highest: bool = True
    explodes: bool = False
    rerolled: range = range(0)  # faces that are rolled again, once
    counted: range | None = None  # faces that are a success; then the group gives their number
    written: str = ""  # with its sign

    def shown(self, face: int) -> int:
        return face - _FATE_OFFSET if self.die.name == "df" else face

    def worth(self, face: int) -> int:
        return self.shown(face) if self.counted is None else int(face in self.counted)


class DiceFormula(NamedTuple):
    groups: tuple[Group, ...]
    bonus: int

    def reach(self) -> range:
        """The totals that it can give, and perhaps a few more."""
        low = high = self.bonus
        for it in self.groups:
            ends = [0, 1] if it.counted is not None else [it.shown(1), it.shown(it.die.sides)]
            ends = [it.sign * it.kept * end for end in ends] + [
                it.sign * limits.NUMBER
            ] * it.explodes
            low, high = low + min(ends), high + max(ends)
        return range(low, high + 1)

    def __str__(self) -> str:
        """With one number for all that is added to the dice."""
        dice = "".join(group.written for group in self.groups)
        return (dice + (f"{self.bonus:+}" if self.bonus or not dice else "")).removeprefix("+")


class Rolled(NamedTuple):
    total: int
    natural: int  # what the dice alone gave
    faces: tuple[int, ...]  # all that fell, in order
    standing: tuple[tuple[int, ...], ...]  # of each group, those that were not rolled again


def too_many_dice() -> BadInput:
    return BadInput(f"That is too many dice: {limits.DICE:,} at most in one roll.")


def tidied(text: str) -> str:
    """A formula as it is stored."""
    formula = "".join(text.lower().split()).replace("≥", ">=").replace("≤", "<=")
    if len(formula) > limits.TEXT:
        raise BadInput(f"That roll is too long: {limits.TEXT:,} characters at most.")
    return formula


def read_formula(
    formula: str, value_of: ValueOf = lambda name: 0, *, needs_dice: bool = True
) -> DiceFormula:
    text = formula if formula.startswith(("+", "-")) else "+" + formula
    groups: list[Group] = []
    bonus = position = count = 0
    while term := re.compile(_TERM).match(text, position):
        position = term.end()
        if term["number"]:
            bonus += integer(term[1] + term["number"])
        elif term["name"]:
            name, value = _longest_name(term["name"], value_of)
            bonus += value if term[1] == "+" else -value
            position = term.start("name") + len(name)
        else:
            groups.append(_group(*term.group(0, 1, 2, 3, 4)))
            if (count := count + groups[-1].number) > limits.DICE:
                raise too_many_dice()
    if position < len(text) or (needs_dice and not groups):
        raise BadInput(f'"{formula[:80]}" is not a roll. Write dice as in 2d6+1, d20 or 4d6kh3.')
    return DiceFormula(tuple(groups), bonus)


def _longest_name(text: str, value_of: ValueOf) -> tuple[str, int]:
    """A hyphen may be part of a name, as in `temp-hp`, or a minus, as in `str.mod-dex.mod`."""
    name = text[: limits.NAME]
    while name:
        if (value := value_of(name)) is not None:
            return name, value
        name = name.rpartition("-")[0]
    raise NoSuchValue(text)


class NoSuchValue(BadInput):
    def __init__(self, name: str) -> None:
        super().__init__(f'"{name[:80]}" is not a number or a roll.')
        self.name = name


@lru_cache(maxsize=1024)
def _group(written: str, sign: str, many: str, faces: str, modifiers: str) -> Group:
    count = integer(many or "1")
    sides = {"%": 100, "f": FATE_DIE.sides}.get(faces) or integer(faces)
    die = FATE_DIE if faces == "f" else Die(f"d{sides}", sides)
    group, kinds = Group(int(sign + "1"), count, die, count, written=written), []
    for explodes, below, face, end, how_many, test, goal in re.findall(_MODIFIER, modifiers):
        kinds.append("!" if explodes else "r" if face else "k" if end else ">")
        if explodes:
            group = group._replace(explodes=True)
        elif face:
            group = group._replace(rerolled=_faces(below or "=", integer(face), sides))
        elif end:
            number = integer(how_many or "1")
            kept = number if end[0] == "k" else count - number
            group = group._replace(kept=kept, highest=end in ("kh", "dl"))
        else:
            group = group._replace(counted=_faces(test, integer(goal), sides))
    if problem := _problem(group, kinds):
        raise BadInput(f'"{written[1:81]}" cannot be rolled: {problem}.')
    return group


def _problem(group: Group, kinds: list[str]) -> str:
    if not (group.die.sides and 1 <= group.kept <= group.number):
        return "it needs dice with sides, and keeps from one to all of them"
    if len(set(kinds)) < len(kinds):
        return "it explodes, rerolls, keeps or counts twice"
    if group.die.name == "df" and set(kinds) - {"k"}:
        return "Fate dice can only be added up, kept or dropped"
    if group.explodes and group.die.sides == 1:
        return "a die with one side would explode for ever"
    if {"k", ">"} <= set(kinds):
        return "it can keep dice or count them, but not both"
    return ""


def _faces(test: str, goal: int, sides: int) -> range:
    low = {">=": goal, ">": goal + 1, "=": goal}.get(test, 1)
    return range(low, {"<=": goal, "<": goal - 1, "=": goal}.get(test, sides) + 1)


class _Throws:
    """Rolls dice, or deals out the faces that a person typed."""

    def __init__(self, dice: Dice, purpose: str, typed: Sequence[int], *, exact: bool) -> None:
        self._dice, self._purpose, self._typed, self._exact = dice, purpose, typed, exact
        self.faces: list[int] = []

    def roll(self, groups: Sequence[Group]) -> list[int]:
        """A face for one die of each of these groups."""
        start, end = len(self.faces), len(self.faces) + len(groups)
        if end > limits.DICE:
            raise too_many_dice()
        count = len(self._typed)
        if count and (count < end or (self._exact and count > end)):
            least = "" if self._exact else "at least "
            raise BadInput(f"That roll takes {least}{counted(end, 'face')}, not {count}.")
        typed = [_face(*pair) for pair in zip(groups, self._typed[start:end], strict=False)]
        fell = self._dice.roll(self._purpose, [group.die for group in groups], typed)
        self.faces += map(Group.shown, groups, fell)
        return fell


def _face(group: Group, typed: int) -> int:
    if group.die.name == "df" and abs(typed) > 1:
        raise BadInput(f"A Fate die shows -1, 0 or 1, not {typed}.")
    return typed - group.shown(0)


def roll_formula(
    formula: DiceFormula, dice: Dice, purpose: str, typed: Sequence[int] = ()
) -> Rolled:
    """Roll all the dice. Then, die by die, come its reroll and the dice that it explodes into."""
    exact = not any(group.explodes or group.rerolled for group in formula.groups)
    throws = _Throws(dice, purpose, typed, exact=exact)
    first = iter(throws.roll([group for group in formula.groups for _ in range(group.number)]))
    natural, standing = 0, list[list[int]]()
    for group in formula.groups:
        worths = []
        standing.append([])
        for _ in range(group.number):
            face = next(first)
            chain = throws.roll([group]) if face in group.rerolled else [face]
            while group.explodes and chain[-1] == group.die.sides:
                chain += throws.roll([group])
            standing[-1] += map(group.shown, chain)
            worths.append(sum(map(group.worth, chain)))
        natural += group.sign * sum(sorted(worths, reverse=group.highest)[: group.kept])
    if len(typed) > len(throws.faces):
        raise BadInput(f"That roll takes {counted(len(throws.faces), 'face')}, not {len(typed)}.")
    return Rolled(
        natural + formula.bonus, natural, tuple(throws.faces), tuple(map(tuple, standing))
    )
