"""Undo, redo and rewind. Each moves a head; no row is ever taken back."""

from ...domain.core.errors import BadInput, Refusal
from ...domain.core.names import counted, listed
from ...domain.notation.deferred_fields import Point
from ..history.fast_forwards import FastForward
from ..history.history import History
from ..journal.rows import Position
from ..permissions import REDO_ANY, UNDO_ANY, check
from ..queries.reader import Reader
from . import player_undo
from .writer import HistoryVerb, Writer, WriteResult


def _fast_forward_to(
    history: History, notes: list[FastForward], head: Position, *, first: bool
) -> FastForward | None:
    """The merge that copied the rows which made a head, if one did."""
    for note in reversed(notes):
        # Where those rows only undid, the head is an old one, with a step of its own to undo next.
        current = head.row > note.since or (first and note.rows == history.heads.rows)
        if note.after == head and current and history.fast_forwards.is_true(note):
            return note
    return None


def offers_undo(history: History, reader: Reader) -> bool:
    """Whether to offer a reader's user `undo`."""
    return reader.access.may(UNDO_ANY) or bool(player_undo.undoable(history, reader))


def offers_redo(history: History, reader: Reader) -> bool:
    if reader.access.may(REDO_ANY):
        return bool(history.heads.redo.get(reader.branch))
    return bool(player_undo.redoable(history, reader))


def _too_many_steps(verb: str, wanted: int, possible: int) -> Refusal:
    if possible:
        done = "undone" if verb == "undo" else "redone"
        message = f"Only {counted(possible, 'step')} can be {done}, not {wanted}."
    elif verb == "undo":
        message = "There is nothing to undo."
    else:
        message = (
            "There is nothing to redo. Anything entered after an undo ends the chance to redo it."
        )
    return Refusal(f"history.nothing-to-{verb}", message)


def _check_steps(steps: int) -> None:
    if steps < 1:
        raise BadInput(f"The number of steps must be 1 or more, not {steps}.")


class Undo(HistoryVerb, frozen=True):
    """Take back the last operation with all its consequences, or the last few."""

    usage = "undo [STEPS]"
    example = "undo"
    by_players = True

    steps: int = 1

    def perform(self, writer: Writer) -> WriteResult:
        reader = writer.reader()
        if self.steps == 1 and (own := player_undo.undoable(writer.history, reader)):
            writer.check_fresh()
            return player_undo.undo(writer, own)
        check(writer.access, UNDO_ANY)
        _check_steps(self.steps)
        writer.check_fresh()
        history, head, left, since = writer.history, reader.head, list[Position](), 0
        notes = history.fast_forwards.all(history.heads.rows)
        notes = [note for note in notes if note.branch == reader.branch]
        while len(left) < self.steps:
            if merge := _fast_forward_to(history, notes, head, first=not left):
                since = merge.since
            if (earlier := merge.before if merge else history.lines.head_before(head)) is None:
                raise _too_many_steps("undo", self.steps, len(left))
            left.append(head)
            head = earlier
        row = writer.append("undo", branch=reader.branch, base=head, left=tuple(left), since=since)
        return WriteResult(row, () if since else _others_warning(writer, left))


def _others_warning(writer: Writer, undone: list[Position]) -> tuple[str, ...]:
    """A warning if the undo took back another person's entry, which its user may not have seen."""
    steps = (writer.history.journal.operation(head.row) for head in undone)
    others = dict.fromkeys(it.by for it in steps if it.by != writer.access.by)
    whose = f"That took back what {listed(others)} entered. To bring it back: redo"
    return (whose,) if others else ()


class Redo(HistoryVerb, frozen=True):
    """Bring back what was just undone."""

    usage = "redo [STEPS]"
    example = "redo"
    by_players = True

    steps: int = 1

    def perform(self, writer: Writer) -> WriteResult:
        reader = writer.reader()
        if self.steps == 1 and (own := player_undo.redoable(writer.history, reader)):
            writer.check_fresh()
            return player_undo.redo(writer, own)
        check(writer.access, REDO_ANY)
        _check_steps(self.steps)
        writer.check_fresh()
        ahead = writer.history.heads.redo.get(reader.branch, ())
        if len(ahead) < self.steps:
            raise _too_many_steps("redo", self.steps, len(ahead))
        *left, head = reader.head, *reversed(ahead[-self.steps :])
        return WriteResult(writer.append("redo", branch=reader.branch, base=head, left=tuple(left)))


class Rewind(HistoryVerb, frozen=True):
    """Go back to just after a point, in one step that `undo` reverses."""

    usage = "rewind POINT"
    example = "rewind scene:1"

    point: Point

    def perform(self, writer: Writer) -> WriteResult:
        writer.check_fresh()
        reader = writer.reader()
        branch, target = reader.locate(self.point)
        if branch != reader.branch:
            raise BadInput(
                f"{self.point} is on {branch}, and rewind stays on {reader.branch}. "
                "To go there, switch; to bring its entries here, pick."
            )
        if target.length == reader.head.length:
            return WriteResult(summary="That is the latest entry, so there is nothing to rewind.")
        return WriteResult(
            writer.append("rewind", branch=reader.branch, base=target, was=reader.head)
        )
