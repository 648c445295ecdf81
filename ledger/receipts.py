"""The answer to a request."""

from msgspec import Struct

from ..projections.changes import Change, changes
from ..projections.narration import Told, tell
from ..projections.previews import Preview
from ..projections.prose import Line, entry_lines, number_lines, preview_lines, text_of
from .operations import added, summary
from .reading import Reader
from .rows import CORRECTIONS, Position
from .writing import Done


class Receipt(Struct, frozen=True):
    """What was done. `str()` gives it as the terminal shows it."""

    kind: str  # of the operation; `none` if there was nothing to record
    recorded: bool
    head: str  # names the head that this leaves, for a later request's `seen`
    summary: str = ""
    entry: Told | None = None  # of a game command
    changes: tuple[Change, ...] = ()
    warnings: tuple[str, ...] = ()
    preview: Preview | None = None  # of a correction
    repeated: bool = False  # the request had been recorded before, so nothing more was
    notice: str = ""  # that the GM is not on the players' branch

    def lines(self, *, notice: bool = True) -> list[Line]:
        if self.entry:
            lines = entry_lines(self.entry)
        elif self.preview:
            lines = preview_lines(self.preview, applied=self.recorded)
            lines += [Line("head", self.summary)] * bool(self.summary)
        else:
            lines = [Line("head", text) for text in self.summary.split("\n")]
            lines += number_lines(self.changes)
        lines += [Line("warning", f"Note: {warning}") for warning in self.warnings]
        if self.repeated:
            lines.append(Line("warning", "That request was already recorded, and counts once."))
        return lines + [Line("notice", self.notice)] * bool(notice and self.notice)

    def __str__(self) -> str:
        return text_of(self.lines())


def receipt(
    reader: Reader, done: Done, *, recorded: bool = True, repeated: bool = False
) -> Receipt:
    """The receipt for what a verb did. It is built from the row, so a retry gets the same one."""
    kind, text, entry, found = "none", done.summary, None, tuple[Change, ...]()
    if done.row is not None:
        operation = reader.history.journal.operation(done.row)
        kind, base = operation.kind, operation.base
        # Players get no further than their own branch, whatever request id they hold.
        if reader.players and (operation.branch != reader.branch or repeated):
            text, base = "Recorded.", _if_still_shown(reader, done.row)
        if kind == "entry" and base:
            steps = list(reader.steps(Position(done.row, base.length + 1), base.length))
            entry = tell(steps[0]) if steps else None
            text, found = (entry.text, entry.changes) if entry else ("Recorded.", ())
        elif reader.players:
            text = "Undid your entry." if kind == "undo" else "Recorded."
            kind = kind if kind in ("entry", "undo") else "none"
        else:
            text = summary(reader, done.row)
            was = operation.left[0] if operation.left else operation.was
            if was and base:
                now = base if operation.left else Position(done.row, base.length + added(operation))
                found = changes(reader.state(was), reader.state(now))
            if kind in CORRECTIONS and recorded:
                text += " To take it back: undo"
    return Receipt(
        kind,
        recorded and done.row is not None,
        reader.token,
        text,
        entry,
        found,
        done.warnings,
        done.preview,
        repeated,
        reader.notice,
    )


def _if_still_shown(reader: Reader, row: int) -> Position | None:
    """The base of a row whose entry is still on the reader's line, as it was written."""
    for found, _, _ in reader.history.lines.spans(reader.head):
        if found <= row:
            operation = reader.history.journal.operation(row)
            return operation.base if found == row and operation.kind == "entry" else None
    return None
