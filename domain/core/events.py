"""The base of every event."""

from collections.abc import Iterable
from typing import ClassVar, Literal, NamedTuple

from .ids import SeatId
from .records import Record
from .state import Names, State

# How much an event is worth in a recap.
Worth = Literal[
    "notable",  # its entry is told, even without a story
    "routine",  # told if its entry is
    "minor",  # told only if it comes first, as a `quiet` one is
    "hurts",  # likewise, because a recap sums such harm to its `who`
    "aside",  # never told: workings, bookkeeping, or what a heading says
    "setup",  # it prepares play, so not even its entry's story is told
]


class Tally(NamedTuple):
    """What an event adds to `stats`: under `heading`, `amount` more of `label` for `who`."""

    heading: str
    who: int | str | None  # a character, someone else by name, or None for the table
    label: str
    amount: int = 1


class MoveTold(NamedTuple):
    """What a game file's `[recap]` can know a move by."""

    names: tuple[str, ...]  # the most exact first: `attack.hit`, then `attack`
    roles: dict[str, int]  # `who` and `target`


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
    highlight: ClassVar[bool] = False  # it stands out in the log and the timeline, and is notable
    discloses: ClassVar[bool] = False  # it tells a secret that its command did not spell out
    only_gm_undoes: ClassVar[bool] = False  # even where a player entered it
    recap_as: ClassVar[Worth] = "routine"

    def evolve(self, state: State) -> State:
        """Assign the outcome. This reads no rules, does no rule arithmetic and never refuses."""
        return state

    def narrate(self, names: Names) -> str:
        """One sentence in the game's words."""
        raise NotImplementedError

    def deed_template(self) -> str:
        """`deed`, for an event that can choose between several."""
        return self.deed

    def worth(self) -> Worth:
        """`recap_as`, with what `highlight` and `quiet` imply."""
        if self.highlight and self.recap_as not in ("setup", "aside"):
            return "notable"
        return "minor" if self.quiet and self.recap_as == "routine" else self.recap_as

    def recap(self, names: Names) -> str:
        """Its sentence for someone who missed the session: what happened, with no arithmetic."""
        return self.narrate(names)

    def recap_deed(self) -> str:
        """The same for `deed_template`."""
        return self.deed_template()

    def growth(self, names: Names) -> str:
        """What its `who` has gained for good, as in `Melee 3`."""
        return ""

    def move_told(self) -> MoveTold | None:
        """For an event that tells a game file's move."""
        return None

    def is_seen(self, *, leads: bool) -> bool:
        """Whether players are told of it, or of its deed. It `leads` if it is its entry's first."""
        veiled = self.behind_veil and (leads or not self.quiet)
        return not self.secret or bool(veiled and self.deed_template())

    def mask(self, event: "Event") -> "Event | None":
        """What players get of an open event in the same entry, when this one is secret."""
        return event

    def tally(self) -> Iterable[Tally]:
        return ()


class Whisper(Event, frozen=True, kw_only=True):
    """An event that can be for one player and the GM alone. It must change no state."""

    to: SeatId = ""

    def whispered(self, text: str, names: Names) -> str:
        if not self.to:
            return text
        return f"{text} Only {names.state.seat_name(self.to)} and the GM see this."
