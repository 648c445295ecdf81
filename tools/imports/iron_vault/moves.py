"""Ironsworn's dice, as a core roll whose story gives the outcome."""

import re
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from ....domain.core.errors import BadInput
from ....domain.core.names import counted, sentence
from .beats import TRACK, Advanced, Link, Metered, Noted, Rolled, bare, is_legacy

_BEST_SCORE = 10
_BOX = 4


class Action(NamedTuple):
    move: str
    stat: str
    die: int | None  # None in a progress roll, whose score is its bonus; 0 if it is cancelled
    bonus: int
    vs1: int
    vs2: int

    @property
    def score(self) -> int:
        return min(_BEST_SCORE, (self.die or 0) + self.bonus)

    def outcome(self, score: int) -> str:
        result = ("a miss", "a weak hit", "a strong hit")[(score > self.vs1) + (score > self.vs2)]
        return f"{result} with a match" if self.vs1 == self.vs2 else result

    def told(self, score: int) -> str:
        return f"{score} against {self.vs1} and {self.vs2}, {self.outcome(score)}."


class Dice:
    """Remembers the latest roll, which a reroll or a burn changes."""

    def __init__(self) -> None:
        self.last: Action | None = None

    def roll(self, action: Action, adds: str = "", *, again: bool = False) -> Rolled | Noted:
        self.last = action
        move = action.move or ("Progress roll" if action.die is None else "Action roll")
        label = f"{move} ({action.stat})" if action.stat else move
        if action.die == 0:
            label += ", action die cancelled"
        elif again:
            label += ", rerolled"
        text = f"{label}: {action.told(action.score)}"
        if adds:
            text += " " + sentence(f"Adds {adds}")
        cause = f"{move} ({action.outcome(action.score)})"
        if action.die == 0:
            return Noted(text, True, cause)
        if action.die is None:
            return Rolled("2d10", (action.vs1, action.vs2), text, True, cause)
        return Rolled(f"d6{action.bonus:+}".removesuffix("+0"), (action.die,), text, True, cause)

    def reroll(self, die: int | None, vs1: int | None, vs2: int | None) -> Rolled | Noted:
        if (last := self.last) is None:
            raise BadInput("No roll comes before this reroll.")
        die = last.die if die is None or last.die is None else die
        changed = last._replace(die=die, vs1=vs1 or last.vs1, vs2=vs2 or last.vs2)
        return self.roll(changed, again=True)

    def burn(self, start: int, end: int) -> Metered:
        if (last := self.last) is None or last.die is None:
            return Metered("Momentum", start, end, "Burns momentum.")
        move = last.move or "the roll"
        text = f"Burns momentum on {move}: {last.told(start)}"
        return Metered("Momentum", start, end, text, f"{move} ({last.outcome(start)})")


def unrolled(move: str) -> Noted:
    return Noted(sentence(f"Move: {move}"), True, move)


def oracle(name: str, roll: int, result: str, cursed: str = "", group: str = "") -> Rolled:
    table = re.split(" [/>] ", bare(name))[-1]
    text = f"{group or 'Oracle'}, {table}: {bare(result)}"
    sides = 100 * max(1, ceil(roll / 100))  # a journal does not say how long the table is
    return Rolled(f"d{sides}", (roll,), f"{text} (cursed die {cursed})" if cursed else text)


def dice(expression: str, result: str, rolls: Sequence[str] = ()) -> Rolled | Noted:
    """A free roll. Its faces are a block's `rolls`, or in braces, or in older journals nowhere."""
    braced = re.findall(r"\{([^{}]*)\}", expression)
    faces = list(rolls) or [face for each in braced for face in each.split("+")]
    formula = "".join(re.sub(r"\{[^{}]*\}", "", expression).lower().split())
    if not faces and re.fullmatch("1?d[0-9]+", formula):
        faces = [result]
    if faces and all(re.fullmatch(" *[0-9]{1,6} *", face) for face in faces):
        return Rolled(formula, tuple(map(int, faces)), "")
    return Noted(f"Rolled {expression}: {result}.")


def progress(track: Link, start: int, end: int, rank: str = "") -> Advanced:
    if is_legacy(track) and max(start, end) > TRACK:
        # The plugin counts on, where the game clears a full legacy track and starts it again.
        text = f"Progress: {counted(end, 'tick')} in all, so the track has started again."
        start, end = ((ticks - 1) % TRACK + 1 if ticks > 0 else ticks for ticks in (start, end))
        return Advanced(track, start, end, TRACK, text)
    boxes, ticks = divmod(min(end, TRACK), _BOX)
    text = f"Progress ({rank.lower()})" if rank else "Progress"
    text += f": {boxes} of 10 boxes"
    if ticks:
        text += f" and {counted(ticks, 'tick')}"
    return Advanced(track, start, end, TRACK, text + ".")


def position(label: str, start: str, end: str) -> Noted:
    was = f" (was {start})" if start not in ("", end) else ""
    return Noted(f"{label.capitalize()}: {end}{was}.", True)
