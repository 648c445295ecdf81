"""Questions about the record: one entry in full, why a value is so, and how two lines differ."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...domain.core.dice import Dice, Roll
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.field_types import Scope
from ...domain.core.state import Names
from ...domain.engine import decide
from ...domain.entries import Entry
from ...domain.registry import registry_of
from ...projections.changes import Change, changes
from ...projections.narration import Narration, Step, iso_time, narrate
from ...projections.players import Withheld
from ...projections.values import find_key, no_path
from ...projections.why import Why, former_key, why
from ..journal.rows import CORRECTIONS, Operation, Position
from ..notation.grammar import command_grammar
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


def command_line(step: Step, *, dice: bool = False) -> str:
    """An entry's command in notation; with `dice`, so that it falls the same way again."""
    entry = step.entry
    if isinstance(entry.command, Withheld):
        return ""
    faces = _unwritten_faces(step) if dice else ()
    return command_grammar(registry_of(step.before)).format(
        entry.command, Scope(step.before), faces
    )


def _unwritten_faces(step: Step) -> tuple[tuple[str, int], ...]:
    """The faces that an entry's command does not itself give."""
    entry = step.entry
    if not entry.dice:
        return ()
    dice = Dice(recorded=entry.dice)
    try:
        decide(step.before, entry.command, dice, entry.number)
    except (Refusal, BadInput):
        return tuple((roll.die, roll.face) for roll in entry.dice if not roll.typed)
    return tuple((roll.die, roll.face) for roll in dice.reused)


def dice_text(dice: tuple[Roll, ...]) -> str:
    """`d6: 3, d6: 4 (typed)`."""
    parts = []
    for typed, how in ((False, "rolled by the ledger"), (True, "typed")):
        if rolls := [roll for roll in dice if roll.typed == typed]:
            parts.append(", ".join(r.text or f"{r.die}:{r.face}" for r in rolls) + f" ({how})")
    return "; ".join(parts)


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
        tuple(event.narrate(names) + " [secret]" * event.secret for event in step.entry.events),
        dice_text(step.entry.dice),
        tuple(versions),
        corrected,
    )


def explain(reader: Reader, path: str, end: Position | None = None) -> Why:
    state = reader.state(end)
    key = find_key(state, path) or former_key(reader.steps(end), path)
    if key is None:
        raise no_path(state, path)
    return why(reader.steps(end), key, state)


class Comparison(Struct, frozen=True):
    changes: tuple[Change, ...]  # from the first to the second
    only_first: tuple[Narration, ...]  # an entry that both have in different versions is in both
    only_second: tuple[Narration, ...]


def compare(reader: Reader, first: Position, second: Position) -> Comparison:
    shared = reader.shared(first, second)

    def only(these: Position, those: Position) -> tuple[Narration, ...]:
        other = {step.entry.number: step.entry for step in reader.steps(those, shared)}
        steps = reader.steps(these, shared)
        return tuple(narrate(step) for step in steps if other.get(step.entry.number) != step.entry)

    found = changes(reader.state(first), reader.state(second))
    return Comparison(found, only(first, second), only(second, first))


class BranchInfo(Struct, frozen=True):
    name: str
    parent: str  # empty for the first
    forked_at: int  # the number of the last entry that it took from its parent
    latest: int  # the number of its last entry
    working: bool
    published: bool


def _last_number(reader: Reader, end: Position) -> int:
    last = reader.last(end)
    return last[1].number if last else 0


def branches(reader: Reader) -> list[BranchInfo]:
    """Each after its parent. Players know of the published branch alone."""
    found = []
    for name, head in reader.branches.items():
        fork = reader.forks.get(name)
        found.append(
            BranchInfo(
                name,
                fork.parent if fork else "",
                _last_number(reader, fork.at) if fork else 0,
                _last_number(reader, head),
                name == reader.branch,
                name == reader.published,
            )
        )
    return found
