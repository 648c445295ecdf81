"""One entry in full, with its other versions."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...domain.core.errors import BadInput
from ...domain.core.events import Event
from ...domain.core.state import Names
from ...domain.entries import Entry
from ...projections.narration import Narration, Step, iso_time, narrate
from ..journal.rows import CORRECTIONS, Operation, Position
from .entry_notation import command_line, dice_text
from .reader import GmReader, Reader


class Version(Struct, frozen=True):
    """An entry as one operation wrote it."""

    operation: str
    branch: str
    by: str
    time: str
    reason: str
    command: str
    entry: Narration


class EntryDetails(Struct, frozen=True):
    entry: Narration
    standing: bool  # it is on the line; otherwise it was undone or struck, or is on another branch
    command: str  # empty where it is withheld from players
    events: tuple[str, ...]
    dice: str
    other_versions: tuple[Version, ...]
    corrected: Version | None  # this version, if a correction wrote it


def _versions(reader: Reader, number: int) -> Iterator[tuple[Operation, Step]]:
    """Every stored version of an entry, with the operation that wrote it. Players get none."""
    if not isinstance(reader, GmReader):
        return
    history, needle = reader.history, b'"number":%d,' % number
    for stored in history.journal.stored(0, history.heads.rows):
        if needle in stored.state:
            row = stored.originator_version
            operation = reader.operation(row)
            for index, piece in enumerate(operation.entries):
                if isinstance(piece, Entry) and piece.number == number:
                    end = Position(row, history.lines.offsets(row)[index + 1])
                    yield operation, reader.step(end)


def _event_text(event: Event, names: Names) -> str:
    text = event.narrate(names)
    return f"{text} [secret]" if event.secret else text


def show(reader: Reader, point: str) -> EntryDetails:
    try:
        step, standing = reader.step(reader.resolve(point)), True
    except BadInput:
        number = re.fullmatch("#?([0-9]{1,12})", point)
        if not number or not (found := list(_versions(reader, int(number[1])))):
            raise
        step, standing = found[-1][1], False
    versions, corrected = [], None
    for it, other in _versions(reader, step.entry.number):
        line = command_line(other)
        version = Version(
            it.kind, it.branch, it.by, iso_time(it.time), it.reason, line, narrate(other)
        )
        if other.entry != step.entry:
            versions.append(version)
        elif it.kind in CORRECTIONS:
            corrected = version
    names = Names(step.after, step.before)
    told = narrate(step)
    if versions and corrected and (first := versions[0].entry).by != told.by:
        # The first release stored an amended entry under the name of whoever amended it.
        told = replace(told, by=first.by, amended_by=told.by)
    return EntryDetails(
        told,
        standing,
        command_line(step),
        tuple(_event_text(event, names) for event in step.entry.events),
        dice_text(step.entry.dice),
        tuple(versions),
        corrected,
    )
