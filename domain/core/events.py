"""The base of every event."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from .records import Record
from .state import Names, State


class Tally(NamedTuple):
    """What an event adds to `stats`: under `heading`, `amount` more of `label` for `who`."""

    heading: str
    who: int | str | None  # a character, someone else by name, or None for the table
    label: str
    amount: int = 1


class Event(Record, frozen=True, kw_only=True, tag_field="type"):
    """Something that happened, with its outcome after all clamping and rounding.

    An event that names a secret character, in a field of type `Who`, is made secret for it.
    Players' state is the fold of the public events alone, so those must fold without the rest.
    """

    secret: bool = False

    quiet: ClassVar[bool] = False  # its numbers say it all, so it is told only if it comes first
    highlight: ClassVar[bool] = False  # worth a line in a recap
    discloses: ClassVar[bool] = False  # it tells a secret that its command did not spell out
    aside: ClassVar[bool] = False  # left out of such a line: workings, or what a heading says

    def evolve(self, state: State) -> State:
        """Assign the outcome. This reads no rules, does no rule arithmetic and never refuses."""
        return state

    def narrate(self, names: Names) -> str:
        """One sentence in the game's words."""
        raise NotImplementedError

    def tally(self) -> Iterable[Tally]:
        return ()
