"""The terms in which a game describes a roll: how it is asked for, its dice, and its result."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import singledispatch
from typing import Literal, NamedTuple

from .commands import Command
from .dice_formulas import DiceFormula
from .events import Event

Shape = Literal["star", "cross", "up", "down", "ringed-star", "ringed-cross", "ring", "dot"]
Colour = Literal["plain", "yellow", "green", "blue", "red", "purple", "black", "white"]
Verdict = Literal["", "good", "bad"]

# Decides a command without recording it or rolling, and gives its events.
DryRun = Callable[[Command], tuple[Event, ...]]


class Symbol(NamedTuple):
    """A mark on a die. Its shape tells it from the others, with no need of colour."""

    name: str
    shape: Shape
    typed: str = ""  # its word in a typed result


class ShownDie(NamedTuple):
    """A die as it is drawn. Before it is rolled, it has no number and no symbols."""

    name: str
    sides: int
    colour: Colour = "plain"
    number: str = ""
    symbols: tuple[Symbol, ...] = ()
    fell: bool = False


# Stands for any number of dice, or none, that a hidden sheet brings to a roll.
HIDDEN_DICE = ShownDie("hidden dice", 0, number="?", fell=True)


class Tray(NamedTuple):
    """A verb's form as keys to tap. The words that the verb needs are always in it.

    Fields are named by their keys. A list is drawn as a key for each choice, a number that is
    needed as a number pad, and any other number as a stepper.
    """

    fields: tuple[str, ...] = ()  # the options that stand in front; the rest are folded away
    usual: Mapping[str, str] = {}  # values to start from
    unused: tuple[str, ...] = ()  # fields that the other values rule out
    ladder: str = ""  # each choice of this field has its own odds, and a button that rolls
    amounts: tuple[str, ...] = ()  # more fields for a number pad
    formulas: tuple[str, ...] = ()  # fields that take dice, such as 2d6+1
    kept: tuple[str, ...] = ()  # a character's next use starts from the last one's values
    notes: Mapping[str, str] = {}  # on choices, such as a rank. Those with one come first
    title: str = ""
    rolls: bool = False
    symbols: tuple[Symbol, ...] = ()  # real dice are read as these, and not face by face
    result: str = ""  # the field that takes the symbols
    again: str = ""  # its word for an attempt in which everything cancels
    likely: Mapping[str, tuple[str, ...]] = {}  # a field's only keys. Its other choices are listed
    order: str = ""  # a list of characters, who are tapped from first to last


class Roller(NamedTuple):
    """One of several who roll in the same entry."""

    name: str
    dice: tuple[ShownDie, ...]


class Preview(NamedTuple):
    """A roll before it is made."""

    dice: tuple[ShownDie, ...]
    bonus: int = 0
    odds: tuple[tuple[str, Fraction], ...] = ()  # the one that matters most comes first
    mean: Fraction | None = None
    note: str = ""
    # Real faces go to these in order. Real symbols go to the one who is chosen: the verb's first
    # field lists who rolls, and the tray's `result` lists what the first of those rolled.
    rollers: tuple[Roller, ...] = ()


class Result(NamedTuple):
    """A roll after it is made."""

    outcome: str = ""
    verdict: Verdict = ""
    total: int | None = None
    symbols: tuple[tuple[Symbol, int], ...] = ()  # those that are left, each with its count
    dice: tuple[ShownDie, ...] = ()  # as far as the event knows them
    purpose: str = ""  # the first word of its dice's purposes, if whoever sees it may see them


@singledispatch
def result_of(event: Event) -> Result | None:
    """The roll that an event tells. A game registers its own events."""
    return None


@singledispatch
def result_through_veil(event: Event) -> Result | None:
    """As much of the result as the event's deed tells players."""
    return None


@singledispatch
def without_arithmetic(event: Event) -> Event:
    """An event whose sentence leaves out what its drawn dice show."""
    return event


def numbered_die(name: str, sides: int, face: int = 0) -> ShownDie:
    """An ordinary die. Face 0 is one that is still to be rolled."""
    if name == "df" and 0 <= face <= 3:
        return ShownDie("Fate die", 6, number=("", "\N{MINUS SIGN}", "0", "+")[face], fell=face > 0)
    return ShownDie(name, sides, number=str(face or ""), fell=face > 0)


def formula_dice(formula: DiceFormula, faces: tuple[int, ...] = ()) -> tuple[ShownDie, ...]:
    """A formula's dice, with any faces as its roll gave them."""
    groups = [group for group in formula.groups for _ in range(group.number)]
    # Rerolls and explosions come last, and nothing says which die brought each.
    more = [group for group in formula.groups if group.explodes or group.rerolled]
    groups += more[:1] * (len(faces) - len(groups))
    fell = [face - it.shown(0) for it, face in zip(groups, faces, strict=False)]
    return tuple(
        numbered_die(*group.die, face)
        for group, face in zip(groups, fell or [0] * len(groups), strict=True)
    )
