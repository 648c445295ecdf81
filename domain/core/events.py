"""The base of every event."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from .ids import SeatId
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

    An event that names a secret subject is made secret. So is one that names a veiled character,
    unless it is `outward`. Players' state is the fold of the public events alone, so those must
    fold without the rest.
    """

    secret: bool = False
    behind_veil: bool = False  # it is secret only because of a veil, so players are told its `deed`

    outward: ClassVar[bool] = False  # it holds nothing of a sheet, a meter or gear
    deed: ClassVar[str] = ""  # what players see of it through a veil, with fields as in `{who}`
    quiet: ClassVar[bool] = False  # its numbers say it all, so it is told only if it comes first
    highlight: ClassVar[bool] = False  # worth a line in a recap
    discloses: ClassVar[bool] = False  # it tells a secret that its command did not spell out
    only_gm_undoes: ClassVar[bool] = False  # even where a player entered it
    aside: ClassVar[bool] = False  # left out of such a line: workings, or what a heading says
    setup: ClassVar[bool] = False  # it sets up play: no recap tells it, nor its entry's story

    def evolve(self, state: State) -> State:
        """Assign the outcome. This reads no rules, does no rule arithmetic and never refuses."""
        return state

    def narrate(self, names: Names) -> str:
        """One sentence in the game's words."""
        raise NotImplementedError

    def deed_template(self) -> str:
        """`deed`, for an event that can choose between several."""
        return self.deed

    def is_seen(self, *, leads: bool) -> bool:
        """Whether players are told of it, or of its deed. It `leads` if it is its entry's first."""
        veiled = self.behind_veil and (leads or not self.quiet)
        return not self.secret or bool(veiled and self.deed_template())

    def tally(self) -> Iterable[Tally]:
        return ()


class Whisper(Event, frozen=True, kw_only=True):
    """An event that can be for one player and the GM alone. It must change no state."""

    to: SeatId = ""

    def whispered(self, text: str, names: Names) -> str:
        if not self.to:
            return text
        return f"{text} Only {names.state.seat_name(self.to)} and the GM see this."
