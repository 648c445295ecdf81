"""What a correction would do, in the game's words."""

from typing import Literal

from msgspec import Struct

from .changes import Change
from .narration import Narration

Result = Literal["changed", "refused", "needs-dice", "drifted", "disputed"]
Settled = Literal["", "drop", "waive", "roll", "ours", "theirs"]

SIDES = ("ours", "theirs")  # the two copies in a merge


class Effect(Struct, frozen=True):
    """One entry that does not come out the same when it is decided again."""

    number: int
    result: Result
    before: Narration | None  # None for the correction's own command
    after: Narration | None  # None if it does not stand
    problem: str = ""
    waivable: bool = False
    needs: tuple[str, ...] = ()  # the dice never rolled
    settled: Settled = ""
    drifted: bool = False  # today's rules disagree with the record even on its original state

    @property
    def gist(self) -> str:
        """The problem, without the lines that quote each copy's version."""
        return self.problem.partition("\n")[0] if self.result == "disputed" else self.problem

    @property
    def unsettled(self) -> bool:
        return self.result in ("refused", "needs-dice", "disputed") and not self.settled


class Preview(Struct, frozen=True):
    kind: str  # of its operation
    headline: str
    old: Narration | None  # the entry amended, or the only one struck
    new: Narration | None  # the entry that replaces it, or is inserted
    effects: tuple[Effect, ...]
    same: int  # later entries that come out the same
    picked: tuple[Narration, ...]
    present: tuple[Change, ...]  # how the head differs, with unsettled conflicts left out
    exposed: tuple[Narration, ...] = ()  # entries that were secret, and that players would now see
    struck: tuple[Narration, ...] = ()
    moved: tuple[Narration, ...] = ()

    @property
    def conflicts(self) -> list[Effect]:
        return [effect for effect in self.effects if effect.unsettled]
