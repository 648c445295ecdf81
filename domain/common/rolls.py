"""Ordinary dice: `2d6+1`, `4d6kh3`, `d20+1d4-1`."""

import re
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from ..core import limits
from ..core.commands import DecisionContext
from ..core.dice import Die
from ..core.errors import BadInput
from ..core.events import Event, Tally, Whisper
from ..core.field_text import integer
from ..core.field_types import ParsedText, Who
from ..core.state import Names
from .notes import Whisperable

_TERM = re.compile(r"([+-])(?:([0-9]*)d([0-9]+|%)(?:k([hl])([0-9]*))?|([0-9]+))")


class _Group(NamedTuple):
    sign: int
    dice: list[Die]
    keep: int
    highest: bool


def _terms(formula: str) -> tuple[list[_Group], int]:
    """A formula's groups of dice, and the sum of its plain numbers."""
    text = formula if formula.startswith(("+", "-")) else "+" + formula
    groups: list[_Group] = []
    bonus = position = total = 0
    while term := _TERM.match(text, position):
        sign, count, sides, end, keep, number = term.groups()
        position = term.end()
        if number:
            bonus += integer(sign + number)
            continue
        many, faces = integer(count or "1"), 100 if sides == "%" else integer(sides)
        if (total := total + many) > limits.DICE:
            raise BadInput(f"That is too many dice: {limits.DICE:,} at most in one roll.")
        kept = integer(keep or "1") if end else many
        if not (faces and 1 <= kept <= many):
            raise BadInput(
                f'"{term[0][1:]}" cannot be rolled: it needs dice with sides, '
                "and keeps from one to all of them."
            )
        groups.append(_Group(int(sign + "1"), [Die(f"d{faces}", faces)] * many, kept, end != "l"))
    if position < len(text) or not groups:
        raise BadInput(f'"{formula[:80]}" is not a roll. Write dice as in 2d6+1, d20 or 4d6kh3.')
    return groups, bonus


def _formula(text: str) -> str:
    formula = "".join(text.lower().split())
    if len(formula) > limits.TEXT:
        raise BadInput(f"That roll is too long: {limits.TEXT:,} characters at most.")
    _terms(formula)
    return formula


class DiceRolled(Whisper, frozen=True, tag="core.dice-rolled"):
    formula: str
    faces: tuple[int, ...]
    total: int
    who: Who | None = None

    outward = True

    def narrate(self, names: Names) -> str:
        roller = "The table" if self.who is None else names(self.who)
        shown = "" if self.faces == (self.total,) else f" ({', '.join(map(str, self.faces))})"
        return self.whispered(f"{roller} rolls {self.formula}: {self.total}{shown}.", names)

    def tally(self) -> Iterator[Tally]:
        yield Tally("Dice", self.who, "rolls")


class RollDice(Whisperable, frozen=True, tag="core.roll"):
    """Roll dice, or record real ones with `faces`. `kh` and `kl` keep the highest or lowest.

    With `to`, one player sees the roll.
    """

    usage = "roll [WHO] FORMULA"
    example = "roll mara 2d6+1 faces=3,4"
    by_players = True

    formula: Annotated[str, ParsedText(_formula)]
    who: Who | None = None
    faces: tuple[int, ...] = ()

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        groups, total = _terms(self.formula)
        faces = ctx.dice.roll("roll", [die for group in groups for die in group.dice], self.faces)
        left = iter(faces)
        for group in groups:
            fell = sorted((next(left) for _ in group.dice), reverse=group.highest)
            total += group.sign * sum(fell[: group.keep])
        secret = self.is_secret(ctx, self.who)
        yield DiceRolled(self.formula, tuple(faces), total, self.who, to=self.to, secret=secret)
