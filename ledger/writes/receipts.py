"""The answer to a request."""

from msgspec import Struct

from ...domain.core.blocks import note
from ...projections.changes import Change, changes
from ...projections.narration import Narration, narrate
from ...projections.preview_text import preview_lines
from ...projections.previews import Preview
from ...projections.prose import Line, entry_lines, number_lines, text_of
from ..history.history import History
from ..journal.rows import CORRECTIONS, Operation, Position
from ..queries.operations import entry_text, summary
from ..queries.reader import GmReader, Reader
from .player_undo import verb_of
from .writer import WriteResult


class Receipt(Struct, frozen=True):
    """What was done. `str()` gives it as the terminal shows it."""

    kind: str  # of the operation; `none` if there was nothing to record
    recorded: bool
    head: str  # names the head that this leaves, for a later request's `seen`
    summary: str = ""
    entry: Narration | None = None  # of a game command
    changes: tuple[Change, ...] = ()
    warnings: tuple[str, ...] = ()
    preview: Preview | None = None  # of a correction
    repeated: bool = False  # the request had been recorded before, so nothing more was
    notice: str = ""  # that the GM is not on the players' branch

    def lines(self, *, notice: bool = True, full: bool = False) -> list[Line]:
        if self.entry:
            lines = entry_lines(self.entry)
        elif self.preview:
            lines = preview_lines(self.preview, applied=self.recorded, full=full)
            if self.summary:
                lines.append(Line("head", self.summary))
        else:
            lines = [Line("head", text) for text in self.summary.split("\n")]
            lines += number_lines(self.changes)
        lines += map(note, self.warnings)
        if self.repeated:
            lines.append(Line("warning", "That request was already recorded, and counts once."))
        if notice and self.notice:
            lines.append(Line("notice", self.notice))
        return lines

    def __str__(self) -> str:
        return text_of(self.lines())


def receipt(
    history: History, reader: Reader, done: WriteResult, *, recorded: bool = True
) -> Receipt:
    """The receipt for what a verb did. All but its warnings and preview come from the row."""
    kind, text, entry, found = "none", done.summary, None, tuple[Change, ...]()
    if done.copied and done.preview:
        kind, found = "merge", done.preview.present
    elif done.row is not None:
        operation = history.journal.operation(done.row)
        kind, moved = operation.kind, operation.moved(done.row)
        if kind == "entry" and moved:
            steps = list(reader.steps(moved[1], moved[0].length))
            entry = narrate(steps[0]) if steps else None
            text, found = (entry.text, entry.changes) if entry else ("Recorded.", ())
        elif not isinstance(reader, GmReader):
            kind, text = _for_a_player(history, reader, operation, moved)
        else:
            text = summary(reader, done.row)
            if kind in CORRECTIONS and recorded:
                text += " To take it back: undo"
        if moved and (operation.left or operation.was):
            found = changes(reader.state(moved[0]), reader.state(moved[1]))
    return Receipt(
        kind,
        recorded and done.row is not None,
        reader.token,
        text,
        entry,
        found,
        done.warnings,
        done.preview,
        notice=reader.notice,
    )


def _for_a_player(
    history: History, reader: Reader, operation: Operation, moved: tuple[Position, Position] | None
) -> tuple[str, str]:
    """The kind and summary of a player's undo or redo, which are the same however it is stored."""
    if not (moved and operation.seat):
        return "none", "Recorded."
    verb = verb_of(history, operation)
    did, holder = ("Undid", moved[0]) if verb == "undo" else ("Redid", moved[1])
    return verb, f"{did} {entry_text(reader.latest(1, holder)[0])}"
