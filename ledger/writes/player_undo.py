"""A player's undo and redo. What players can see decides whether they work, and no secret does.

Where nothing hidden is in the way, they are the GM's undo and redo. Otherwise an undo is stored as
a strike, which keeps the GM's later entries, and a redo as a pick.
"""

from ...domain.core.commands import Command
from ...domain.core.dice import Dice
from ...domain.core.errors import Refusal
from ...domain.engine import Decision
from ...domain.entries import Entry
from ...projections.players import public
from ..history.history import History
from ..journal.rows import Operation, Position
from ..permissions import Access
from ..queries.reader import Reader, reader_for
from .rebuild import LineBuilder
from .writer import Writer, WriteResult


def undoable(history: History, reader: Reader) -> Position | None:
    """Where the latest entry that players see is, if this seat made it and nobody amended it."""
    seat = reader.access.seat
    if not seat or not (last := reader.last()):
        return None
    position, entry = last
    first = _first_written(history, entry.number, position.row)
    return (
        position if first.seat == seat and first.by == entry.by and not entry.amended_by else None
    )


def _first_written(history: History, number: int, since: int) -> Operation:
    """The operation that made an entry. A correction may have stored it again, in row `since`."""
    for row in range(since, 0, -1):
        operation = history.journal.operation(row)
        if operation.kind in ("entry", "import", "insert", "merge") and _makes(operation, number):
            break
    return operation


def _makes(operation: Operation, number: int) -> bool:
    if operation.kind == "insert":
        return operation.number == number
    if operation.kind == "merge":
        return number in operation.numbers
    return any(isinstance(it, Entry) and it.number == number for it in operation.entries)


def verb_of(history: History, operation: Operation) -> str:
    """What a player typed to make a row that is not an entry: `undo` or `redo`."""
    if operation.kind == "undo":
        return (
            "redo" if history.journal.operation(operation.left[0].row).kind == "strike" else "undo"
        )
    return "undo" if operation.kind == "strike" else "redo"


def redoable(history: History, reader: Reader) -> int | None:
    """The row of this seat's latest undo, if players have seen nothing else happen since."""
    seat, redone = reader.access.seat, 0
    for row in range(history.heads.rows, 0, -1) if seat else ():
        operation = history.journal.operation(row)
        if operation.branch != reader.branch or not (moved := operation.moved(row)):
            continue
        if operation.kind in ("entry", "import"):
            if any(isinstance(it, Entry) and public(it, seat) for it in operation.entries):
                return None
        elif operation.seat != seat:
            if operation.kind == "branch" or _last(reader, moved[0]) != _last(reader, moved[1]):
                return None
        elif verb_of(history, operation) == "redo":
            redone += 1
        elif redone:
            redone -= 1
        else:
            return row
    return None


def _last(reader: Reader, end: Position) -> int:
    last = reader.last(end)
    return last[1].number if last else 0


class _SecretReplay(LineBuilder):
    """Decides the GM's secret entries again. One that players would now see does not stand."""

    def _decide(self, entry: Entry, command: Command, dice: Dice) -> Decision:
        decision = super()._decide(entry, command, dice)
        if public(decision.revising(entry, command), self._writer.access.seat):
            raise Refusal("core.ask-the-gm", "It would no longer be a secret.")
        return decision


def undo(writer: Writer, position: Position) -> WriteResult:
    """Take back the entry that `undoable` found."""
    history = writer.history
    gm_reader = reader_for(history, Access(), history.heads.published)
    branch, head = gm_reader.branch, gm_reader.head
    if any(event.only_gm_undoes for event in writer.reader().step(position).entry.events):
        raise Refusal("core.ask-the-gm", "That entry showed a secret, so only the GM can undo it.")
    latest = history.journal.operation(head.row)
    if position == head and latest.kind == "entry":
        return WriteResult(writer.append("undo", branch=branch, base=latest.base, left=(head,)))
    number = history.lines.last_number(position)
    base = history.lines.shortened(position, position.length - 1)
    builder = _SecretReplay(writer, gm_reader, base, "waive", {}, rolls=True)
    builder.removed.append((number, builder.last_number))
    builder.replay_all(history.states.steps(head, position.length))
    return WriteResult(builder.append("strike", number=number))


def redo(writer: Writer, row: int) -> WriteResult:
    """Bring back the entry of the undo that `redoable` found."""
    history = writer.history
    gm_reader = reader_for(history, Access(), history.heads.published)
    branch, head = gm_reader.branch, gm_reader.head
    undone = history.journal.operation(row)
    if undone.left and history.heads.redo.get(branch, ())[-1:] == undone.left:
        return WriteResult(writer.append("redo", branch=branch, base=undone.left[0], left=(head,)))
    if head.row == row:
        return WriteResult(writer.append("undo", branch=branch, base=undone.was, left=(head,)))
    last = writer.reader().last(undone.was or undone.left[0])
    assert last
    position, entry = last
    builder = LineBuilder(writer, gm_reader, head, "", {}, rolls=False)
    if not builder.replay_one(position, gm_reader.step(position)):
        raise Refusal("core.ask-the-gm", f"#{entry.number} cannot come back now. Ask the GM.")
    return WriteResult(builder.append("pick", name=branch, number=entry.number))
