"""An entry: one command, its dice and its events, with its author and time."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Union

from .core.commands import Command
from .core.dice import Roll
from .core.events import Event
from .core.state import Record, State
from .games import COMMANDS, EVENTS

if TYPE_CHECKING:
    AnyCommand = Command
    AnyEvent = Event
else:
    # msgspec decodes by tag only from a union of the concrete types.
    AnyCommand = Union[tuple(COMMANDS)]  # noqa: UP007
    AnyEvent = Union[tuple(EVENTS)]  # noqa: UP007


class Entry(Record, frozen=True, tag="entry"):
    number: int
    by: str
    time: int  # seconds since 1970, UTC
    command: AnyCommand
    events: tuple[AnyEvent, ...]
    dice: tuple[Roll, ...] = ()
    secret: bool = False  # its story is the GM's, whichever of its events are public
    waived_by: str = ""  # who waived a rule to keep it through a correction
    amended_by: str = ""  # who last amended it, unless only its own author has
    utc_offset: int | None = None  # of its author's clock, in minutes, where it dates a session


def evolve(state: State, events: Iterable[Event]) -> State:
    for event in events:
        state = event.evolve(state)
    return state
