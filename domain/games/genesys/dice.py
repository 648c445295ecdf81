"""The seven dice, their symbols, and pools of them. A pool is its colour letters, in order."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import astuple

from ...core.dice import Dice, Die
from ...core.errors import BadInput
from ...core.field_text import integer
from ...core.names import counted
from ...core.records import Record

MOST_DICE = 100


class Symbols(Record, frozen=True):
    """What dice show. `success` leaves out a Triumph's own success, and `failure` a Despair's."""

    success: int = 0
    failure: int = 0
    advantage: int = 0
    threat: int = 0
    triumph: int = 0
    despair: int = 0
    light: int = 0
    dark: int = 0

    @property
    def net_success(self) -> int:
        return self.success + self.triumph - self.failure - self.despair

    @property
    def net_advantage(self) -> int:
        return self.advantage - self.threat


class NarrativeDie(NamedTuple):
    name: str
    faces: tuple[Symbols, ...]


def _die(name: str, faces: str) -> NarrativeDie:
    marks = "SFAT!?LD"  # one for each field of Symbols
    return NarrativeDie(name, tuple(Symbols(*map(face.count, marks)) for face in faces.split()))


DICE = {
    "y": _die("proficiency", "- S S SS SS A SA SA SA AA AA !"),
    "g": _die("ability", "- S S SS A A SA AA"),
    "b": _die("boost", "- - S SA AA A"),
    "r": _die("challenge", "- F F FF FF T T FT FT TT TT ?"),
    "p": _die("difficulty", "- F FF T T T TT FT"),
    "k": _die("setback", "- - F F T T"),
    "w": _die("force", "D D D D D D DD L L LL LL LL"),
}

_TYPED = {
    "s": "success",
    "f": "failure",
    "a": "advantage",
    "th": "threat",
    "tr": "triumph",
    "d": "despair",
    "l": "light",
    "k": "dark",
}
_TERM = re.compile(rf"([0-9]*)({'|'.join(_TYPED)})")
_BETWEEN = re.compile(r" ?\+ ?|(?<=[a-su-z]) ")  # no symbol ends in t
WASH = "wash"


def face_legend(name: str) -> str:
    """Each face's number and symbols, since real dice have no numbers; empty for another die."""
    marks = {field: mark for mark, field in _TYPED.items()} | {"light": "light", "dark": "dark"}
    faces = next((die.faces for die in DICE.values() if die.name == name), ())
    shown = (
        "+".join(marks[field] for field in marks for _ in range(getattr(face, field))) or "blank"
        for face in faces
    )
    return "    ".join(f"{number}={symbols}" for number, symbols in enumerate(shown, 1))


def ordered(pool: str) -> str:
    return "".join(letter * pool.count(letter) for letter in DICE)


def read_pool(text: str) -> str:
    letters = "".join(text.lower().split())
    if not letters or not set(letters) <= set(DICE):
        key = ", ".join(f"{letter} {die.name}" for letter, die in DICE.items())
        raise BadInput(f'"{text[:80]}" is not a pool. Write a letter a die, as in yggpp: {key}.')
    if len(letters) > MOST_DICE:
        raise BadInput(f"That is too many dice: {MOST_DICE} at most in one pool.")
    return ordered(letters)


def spelled(pool: str) -> str:
    """`ygg (1 proficiency, 2 ability)`."""
    counts = (f"{pool.count(letter)} {die.name}" for letter, die in DICE.items() if letter in pool)
    return f"{pool} ({', '.join(counts)})" if pool else "no dice"


def upgraded(pool: str, ability: int = 1, difficulty: int = 1) -> str:
    for lesser, greater, times in (("g", "y", ability), ("p", "r", difficulty)):
        for _ in range(times):
            pool = pool.replace(lesser, greater, 1) if lesser in pool else pool + lesser
    return ordered(pool)


def total(faces: Iterable[Symbols]) -> Symbols:
    return Symbols(*map(sum, zip(*map(astuple, faces), strict=True)))


def roll(dice: Dice, purpose: str, pool: str) -> Symbols:
    kinds = [DICE[letter] for letter in pool]
    faces = dice.roll(purpose, [Die(kind.name, len(kind.faces)) for kind in kinds])
    return total(kind.faces[face - 1] for kind, face in zip(kinds, faces, strict=True))


def can_wash(pool: str) -> bool:
    """Force dice cancel nothing, so a pool needs some other die to wash."""
    return bool(pool.strip("w"))


def read_symbols(text: str) -> Symbols:
    """The symbols of one attempt, as in `2s+1th` or `2s 1th`."""
    typed = "".join(text.lower().split())
    if typed in (WASH, "0"):
        return Symbols()
    counts = dict.fromkeys(_TYPED.values(), 0)
    for part in _BETWEEN.split(" ".join(text.lower().split())):
        if not (term := _TERM.fullmatch("".join(part.split()))):
            key = ", ".join(f"{short} {name}" for short, name in _TYPED.items())
            raise BadInput(
                f'"{text[:80]}" is not a result. Write it as 2s+1th, or as wash. Symbols: {key}.'
            )
        counts[_TYPED[term[2]]] += integer(term[1] or "1")
    if max(counts.values()) > 2 * MOST_DICE:
        raise BadInput(f"No pool shows more than {2 * MOST_DICE} of one symbol.")
    return Symbols(**counts)


def written(symbols: Symbols) -> str:
    """The text that `read_symbols` reads back."""
    counts = ((getattr(symbols, name), short) for short, name in _TYPED.items())
    return "+".join(f"{count}{short}" for count, short in counts if count) or WASH


def could_show(pool: str, symbols: Symbols) -> bool:
    """Whether some roll of the pool has at least these symbols."""
    count = pool.count
    if symbols.triumph > count("y") or symbols.despair > count("r"):
        return False
    if (symbols.light + 1) // 2 + (symbols.dark + 1) // 2 > count("w"):
        return False
    # A big die shows any two symbols of its side; a boost die one success at most.
    good = 2 * (count("y") - symbols.triumph + count("g"))
    bad = 2 * (count("r") - symbols.despair + count("p"))
    return (
        symbols.success <= good + count("b")
        and symbols.success + symbols.advantage <= good + 2 * count("b")
        and symbols.failure + symbols.threat <= bad + count("k")
    )


def is_simple(pool: str) -> bool:
    return "p" not in pool and "r" not in pool


def opposing(pool: str) -> str:
    """An opponent's dice, as the difficulty that they set."""
    return pool.translate(str.maketrans("yg", "rp"))


def pips(light: int, dark: int) -> list[str]:
    sides = ((light, "light pip"), (dark, "dark pip"))
    return [counted(count, noun) for count, noun in sides if count]
