"""An entry: one command, its dice and its events, with its author and time."""

from collections.abc import Iterable
from typing import Generic

from typing_extensions import TypeVar

from .core.commands import Command
from .core.dice import Roll
from .core.events import Event
from .core.ids import EntryId
from .core.records import Record
from .core.state import State

# A decoder puts in the types that its games declare or, to read only the envelope, `msgspec.Raw`.
C = TypeVar("C", default=Command)
E = TypeVar("E", default=Event)


class Entry(Record, Generic[C, E], frozen=True, tag="entry"):
    number: EntryId
    by: str
    time: int  # seconds since 1970, UTC
    command: C
    events: tuple[E, ...]
    dice: tuple[Roll, ...] = ()
    secret: bool = False  # its story is the GM's, whichever of its events are public
    waived_by: str = ""  # who waived a rule to keep it through a correction
    amended_by: str = ""  # who last amended it, unless only its own author has
    utc_offset: int | None = None  # of its author's clock, in minutes, where it dates a session


def evolve(state: State, events: Iterable[Event]) -> State:
    for event in events:
        state = event.evolve(state)
    return state
