"""Where a decision gets its dice: from the record, from a person, or from the ledger's roller."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from . import limits
from .errors import BadInput, Refusal
from .names import counted, listed
from .records import Record


class Die(NamedTuple):
    name: str
    sides: int


FATE_DIE = Die("df", 3)  # a cube, but each of its three faces is on it twice


class Roll(Record, frozen=True, array_like=True):
    """One die as it fell, from face 1. A result typed without its faces has `text` instead."""

    purpose: str
    die: str
    face: int
    typed: bool = False
    text: str = ""


class NeedsDice(Refusal):
    """A decision that may not roll asked for dice that nobody has rolled."""

    def __init__(self, missing: Sequence[Die]) -> None:
        self.wanted = listed(f"{count} × {die.name}" for die, count in Counter(missing).items())
        super().__init__("core.needs-dice", f"It needs dice that were never rolled: {self.wanted}.")
        self.missing = tuple(missing)


class NoSuchFace(Refusal):
    def __init__(self, die: Die, face: int) -> None:
        message = f"The {die.name} die has faces 1 to {die.sides}, not {face}."
        super().__init__("core.no-face", message)


class Dice:
    """The dice of one decision. `used` is what its entry records.

    Each die comes from the first of these that has it: `recorded` (same purpose and die),
    `typed` (pairs of die and face, in order), and `roller` (given the number of sides).
    """

    def __init__(
        self,
        roller: Callable[[int], int] | None = None,
        recorded: Iterable[Roll] = (),
        typed: Iterable[tuple[str, int]] = (),
    ) -> None:
        self.used: list[Roll] = []
        self.reused: list[Roll] = []  # those of `used` that came from `recorded`
        self.spare = list(typed)
        self._roller = roller
        self._recorded = list(recorded)

    def roll(self, purpose: str, dice: Sequence[Die], faces: Sequence[int] = ()) -> list[int]:
        """A face for each die. `faces` are those typed in the command itself."""
        if len(dice) > limits.DICE:
            raise BadInput(f"That is too many dice: {limits.DICE:,} at most in one roll.")
        if faces and len(faces) != len(dice):
            raise BadInput(f"That roll takes {counted(len(dice), 'face')}, not {len(faces)}.")
        rolls = [
            _typed(purpose, die, faces[index]) if faces else self._next(purpose, die)
            for index, die in enumerate(dice)
        ]
        found = [roll for roll in rolls if roll]
        if len(found) < len(dice):
            raise NeedsDice([die for die, roll in zip(dice, rolls, strict=True) if not roll])
        self.used += found
        return [roll.face for roll in found]

    def note_typed(self, purpose: str, text: str) -> None:
        """Record a result that was read off real dice whose faces are not known."""
        self.used.append(Roll(purpose, "", 0, typed=True, text=text))

    def _next(self, purpose: str, die: Die) -> Roll | None:
        for index, roll in enumerate(self._recorded):
            if roll.purpose == purpose and roll.die == die.name and roll.face <= die.sides:
                self.reused.append(roll)
                return self._recorded.pop(index)
        for index, (name, _) in enumerate(self.spare):
            if name == die.name:
                return _typed(purpose, die, self.spare.pop(index)[1])
        return Roll(purpose, die.name, self._roller(die.sides)) if self._roller else None


def _typed(purpose: str, die: Die, face: int) -> Roll:
    if not 1 <= face <= die.sides:
        raise NoSuchFace(die, face)
    return Roll(purpose, die.name, face, typed=True)
