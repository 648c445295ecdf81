"""A campaign at one point. Nothing here is changed in place, so states share what they can."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, Literal

from msgspec.structs import replace

from .calendars import Calendar
from .errors import Refusal
from .ids import CharacterId, entry_of
from .names import a_or_an, without_the
from .records import Record, RuleData
from .subjects import Character, Subject, Subjects


class Clock(Record, frozen=True):
    name: str
    size: int
    filled: int | None = 0  # None where players look at a veiled clock
    veiled: bool = False
    secret: bool = False
    owner: int | None = None  # the subject that it is for


Side = Literal["PC", "NPC"]


class Slot(Record, frozen=True):
    """A turn that anyone of one side may take."""

    side: Side
    owner: CharacterId | None = None  # who brought it; it is as secret as they are
    score: tuple[int, ...] = ()  # of the roll that placed it


class Turns(Record, frozen=True):
    """The initiative order, while there is one."""

    order: tuple[int, ...] = ()
    round: int = 0
    up: int | None = None  # whose turn it is
    elapsed: int = 0  # rounds in this encounter; unlike `round`, a new order does not reset it
    slots: tuple[Slot, ...] = ()  # with these, `order` only says who is in the fight
    slot: int | None = None  # the present one
    gone: tuple[int, ...] = ()  # those who have taken a slot in this round


class Plan(Record, frozen=True):
    """A scene that the GM has prepared."""

    name: str
    goal: str = ""
    location: str = ""
    cast: tuple[int, ...] = ()
    prep: str = ""


class Story(Record, frozen=True):
    """Where the table is in its story. The counts include a session or scene still open."""

    session: int = 0
    in_session: bool = False
    session_title: str = ""
    scene: int = 0
    phase: str = "between"
    scene_title: str = ""
    goal: str = ""
    location: str = ""
    encounter: int = 0
    in_encounter: bool = False
    encounter_title: str = ""
    date: str = ""


class Source(Record, frozen=True):
    """A file that was imported, with digests of what was taken from it."""

    name: str
    digests: tuple[str, ...]


class LastRoll(Record, frozen=True):
    total: int | None = None  # None where only the outcome was typed
    outcome: str = ""


class State(Record, frozen=True):
    story: Story = Story()
    subjects: Subjects = Subjects()
    calendar: Calendar | None = None
    turns: Turns = Turns()
    plans: dict[int, Plan] = {}
    clocks: dict[int, Clock] = {}
    secret_stories: dict[int, str] = {}  # by item. Not on the item, which open events carry whole
    rules: dict[str, RuleData] = {}  # by game, in the order enabled
    tables: dict[str, Any] = {}  # what each game keeps for the whole table
    revealed: tuple[int, ...] = ()
    sources: tuple[Source, ...] = ()
    roll: LastRoll = LastRoll()
    game_files: dict[str, str] = {}  # the text of each enabled game that is written as data
    games: Mapping[str, Any] = {}  # the ruleset of each game that could be enabled; never stored

    def subject(self, who: int, noun: str = "subject") -> Subject:
        if (subject := self.subjects.get(who)) is None:
            raise Refusal(
                "core.no-character",
                f"The {noun} added by #{entry_of(who)} does not exist at this point.",
            )
        return subject

    def character(self, who: int) -> Character:
        subject = self.subject(who, "character")
        if subject.kind != "character":
            raise Refusal("core.no-character", f"{subject.name} is not a character.")
        return subject

    def active(self) -> list[Character]:
        """The characters who have not retired."""
        return list(map(self.subjects.__getitem__, self.subjects.active))

    def on_stage(self) -> list[Character]:
        return [each for each in self.active() if not each.offstage]

    def seats(self) -> dict[str, list[Character]]:
        """Each player's active characters."""
        seats: dict[str, list[Character]] = {}
        for character in self.active():
            if character.seat:
                seats.setdefault(character.seat, []).append(character)
        return seats

    def seat_names(self) -> dict[str, str]:
        """Each seat's name: its player's, or its character's where no player is named."""
        return {seat: first.player or first.name for seat, (first, *_) in self.seats().items()}

    def check_seat(self, seat: str) -> None:
        if seat not in self.seats():
            raise Refusal("core.no-player", f"{self.seat_name(seat)} plays nobody at this point.")

    def seat_name(self, seat: str) -> str:
        """A seat's name, even if nobody plays in it any more."""
        kind, _, who = seat.partition(":")
        if kind == "character":
            return Names(self)(int(who))
        return self.seat_names().get(seat) or who.title()

    def game_title(self, game: str) -> str:
        """`Forged in the Dark` for `forged`. A correction may have taken its file away."""
        return str(self.games[game].game.title) if game in self.games else game.title()

    def a_sheet_of(self, game: str) -> str:
        return f"{a_or_an(without_the(self.game_title(game)))} sheet"

    def with_turns(self, **changes: Any) -> "State":
        return replace(self, turns=replace(self.turns, **changes))

    def with_story(self, **changes: Any) -> "State":
        return replace(self, story=replace(self.story, **changes))

    def with_subject(self, who: int, **changes: Any) -> "State":
        return self.including(replace(self.subjects[who], **changes))

    def including(self, subject: Subject) -> "State":
        return replace(self, subjects=self.subjects.including(subject))

    def with_rules(self, game: str, data: RuleData) -> "State":
        return replace(self, rules={**self.rules, game: {**self.rules.get(game, {}), **data}})


class Names:
    """Gives the name behind an id, from the first of these states that knows it."""

    def __init__(self, state: State, *earlier: State) -> None:
        self.state = state
        self._states = (state, *earlier)

    def __call__(self, thing: int) -> str:
        for state in self._states:
            if found := state.subjects.get(thing) or state.clocks.get(thing):
                return found.name
        for holder in self._holders():
            if thing in holder.items:
                return holder.items[thing].name
        return f"#{entry_of(thing)}"

    def _holders(self) -> Iterator[Subject]:
        """Every subject in every state, starting with those that differ between the states."""
        likely = self.state.subjects.unshared(self._states[-1].subjects)
        changed = (state.subjects.get(who) for state in self._states for who in likely)
        return chain(filter(None, changed), *(state.subjects.values() for state in self._states))
