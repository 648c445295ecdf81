"""What is stored: one row for each operation. docs/format.md describes it for other programs."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from threading import Lock
from typing import Any, Generic, Literal, Union

import msgspec
from eventsourcing.persistence import StoredEvent
from msgspec.structs import replace

from ...domain.core.errors import BadInput
from ...domain.core.records import Record
from ...domain.entries import C, E, Entry
from ...domain.registry import Registry
from ..storage.row_format import decode_row, with_checksum

OperationKind = Literal[
    "init", "entry", "import", "undo", "redo", "rewind", "branch",
    "amend", "insert", "strike", "pick", "mark", "switch", "publish", "move", "merge",
]  # fmt: skip
CORRECTIONS = ("amend", "insert", "strike", "pick", "move", "merge")


class Position(Record, frozen=True, array_like=True):
    """The first `length` entries of the line that `row` made."""

    row: int
    length: int

    def __str__(self) -> str:
        return f"{self.row}.{self.length}"


class Kept(Record, frozen=True, tag="kept"):
    """Entries taken over unchanged: `line[start:stop]` of the line that `row` made."""

    row: int
    start: int
    stop: int


class Merged(Record, frozen=True):
    """How far a merge read another copy of the campaign."""

    rows: int
    seal: str
    stamp: str  # of its last row, which is then known again even if it was rewritten
    origins: tuple[tuple[int, str], ...] = ()  # each number given out, and the entry that it names


class Operation(Record, Generic[C, E], frozen=True):
    """Says that `branch` is now the line ending at `base`, followed by `entries`."""

    kind: OperationKind
    previous: str  # SHA-256 of the stored bytes of the row before
    request: str
    by: str
    time: int
    branch: str = ""
    base: Position | None = None
    entries: tuple[Entry[C, E] | Kept, ...] = ()
    was: Position | None = None  # the head that an undo goes back to, where that is not `base`
    left: tuple[Position, ...] = ()  # the heads that an undo or a redo stepped off, in order
    name: str = ""  # the title, the mark, the source of an import, or the branch it came from
    number: int = 0  # the entry that is marked or corrected
    removed: tuple[tuple[int, int], ...] = ()  # each entry taken out, with the one before it
    reason: str = ""
    seat: str = ""  # of the player who did this, where a player did
    numbers: tuple[int, ...] = ()  # the entries merged; or struck or moved, if several were
    after: int = 0  # the entry that they were moved after
    merged: Merged | None = None
    since: int = 0  # where an undo takes back rows that a merge copied: the row before them
    check: str = ""  # CRC-32 of the bytes before it, so that even the last row shows damage

    def moved(self, row: int) -> tuple[Position, Position] | None:
        """The branch's head before and after this operation, if it moves one."""
        if self.base is None:
            return None
        if self.left:
            return self.left[0], self.base
        return self.was or self.base, Position(row, self.base.length + self.added)

    @property
    def stamp(self) -> str:
        """Names the request that made this row, in any copy of the campaign."""
        return sha256(f"{self.request}\n{self.time}\n{self.by}".encode()).hexdigest()[:16]

    @property
    def redone(self) -> tuple[Position, ...]:
        """The heads that a redo brought back, in order."""
        return (*self.left[1:], self.base) if self.kind == "redo" and self.base else ()

    @property
    def targets(self) -> tuple[int, ...]:
        """The entries that a correction was asked to change."""
        return self.numbers or (self.number,)

    @property
    def added(self) -> int:
        """How many entries follow `base`."""
        return sum(it.stop - it.start if isinstance(it, Kept) else 1 for it in self.entries)


class Row(msgspec.Struct, gc=False):
    originator_version: int
    data: bytes
    operation: Operation

    @property
    def hash(self) -> str:
        return sha256(self.data).hexdigest()


_encode = msgspec.json.Encoder().encode
_FEW_BYTES = 300_000  # more than usually follow a checkpoint
_preparing = Lock()  # msgspec 0.21 crashes if a thread uses a type that is half prepared


@cache
def _decoder_for(type_: Any) -> Callable[[bytes | msgspec.Raw], Any]:
    with _preparing:
        return msgspec.json.Decoder(type_).decode


@cache
def row_decoder(games: Registry | None) -> Callable[[bytes], Operation]:
    """Decodes quickly, but first prepares every command and event, which is slow."""
    # msgspec decodes by tag only from a union of the concrete types.
    parts: Any = (msgspec.Raw, msgspec.Raw)
    if games is not None:
        parts = Union[tuple(games.stored_commands)], Union[tuple(games.events)]  # noqa: UP007
    return _decoder_for(Operation[parts])


class _Tagged(msgspec.Struct):
    type: str


def _decode_in_parts(data: bytes, games: Registry) -> Operation:
    """What `row_decoder` gives, preparing only the commands and events that are in this row."""

    def part(raw: Any, structs: Mapping[str, type]) -> Any:
        return _decoder_for(structs[_decoder_for(_Tagged)(raw).type])(raw)

    def whole(entry: Entry) -> Entry:
        command = part(entry.command, games.command_by_tag)
        events = tuple(part(each, games.event_by_tag) for each in entry.events)
        return replace(entry, command=command, events=events)

    envelope = row_decoder(None)(data)
    entries = tuple(it if isinstance(it, Kept) else whole(it) for it in envelope.entries)
    return replace(envelope, entries=entries)


class RowMapper:
    """Maps rows by msgspec. Unlike the library's mapper, it imports nothing that a topic names.

    Without `games` it reads only a row's envelope, and leaves commands and events as raw JSON.
    That is enough for the chain, the heads and a copy.
    """

    def __init__(self, campaign: str, games: Registry | None = None) -> None:
        self.campaign = campaign
        self._games = games
        self._bytes_read = 0
        self._decode: Callable[[bytes], Operation] = self._decode_first_rows

    def _decode_first_rows(self, data: bytes) -> Operation:
        """Most commands read only a few rows, and finish sooner without `row_decoder`."""
        self._bytes_read += len(data)
        if self._games is not None and self._bytes_read < _FEW_BYTES:
            # After a fault, `row_decoder` says where in the row it is.
            with suppress(KeyError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                return _decode_in_parts(data, self._games)
        self._decode = row_decoder(self._games)
        return self._decode(data)

    def new_row(self, number: int, operation: Operation) -> Row:
        """The row for an operation. It is decoded again, since msgspec validates only then."""
        try:
            data = with_checksum(_encode(operation))
            return Row(number, data, self._decode(data))
        except (UnicodeEncodeError, msgspec.ValidationError) as error:
            raise BadInput(f"That cannot be stored: {error}.") from None

    def to_domain_event(self, stored_event: StoredEvent) -> Row:
        operation = decode_row(self.campaign, stored_event, self._decode)
        return Row(stored_event.originator_version, stored_event.state, operation)
