"""`show`: one entry in full."""

from collections.abc import Iterator

from ...domain.core.blocks import BLANK, Block, Line, Pairs, heading
from ...domain.notation.deferred_fields import Point
from ...ledger.queries import show
from ...ledger.queries.reader import Reader
from ...projections.narration import Narration
from ...projections.prose import change_lines, entry_lines
from .base import Review
from .times import when_and_by

_HOW = {"amend": "Amended", "merge": "Merged"}


def in_full(entry: Narration) -> list[Line]:
    """An entry with every change, the minor ones too."""
    lines = [line for line in entry_lines(entry) if line.role != "numbers"]
    return lines + change_lines(entry.changes, len(lines[0].margin))


class Show(Review, frozen=True):
    """Show one entry in full: its command, dice, events, changes and other versions."""

    usage = "show POINT"
    example = "show scene:1"

    point: Point

    def read(self, reader: Reader) -> show.EntryDetails:
        return show.show(reader, self.point)

    def blocks(self, answer: show.EntryDetails) -> Iterator[Block]:
        entry = answer.entry
        yield from in_full(entry)
        if not answer.standing:
            yield Line("warning", "Not on this line: it was undone or struck, or is on another.")
        corrected = ""
        if it := answer.corrected:
            corrected = _with_reason(when_and_by(it.time, it.by), it.reason)
        during = (("session", entry.session), ("scene", entry.scene))
        rows = [
            ("Entered", when_and_by(entry.time, entry.by)),
            (_HOW.get(it.operation if it else "", "Corrected"), corrected),
            ("During", ", ".join(f"{noun} {count}" for noun, count in during if count)),
            ("Command", answer.command),
            ("Dice", answer.dice),
            ("Events", "\n".join(answer.events)),
        ]
        yield BLANK
        yield Pairs([row for row in rows if row[1]])
        for version in answer.other_versions:
            how = "As first entered" if version.operation in ("entry", "import") else "As corrected"
            how = "As merged" if version.operation == "merge" else how
            when = f"on {version.branch}, {when_and_by(version.time, version.by)}"
            yield BLANK
            yield heading(_with_reason(f"{how} {when}", version.reason))
            yield from entry_lines(version.entry, indent=1)
            yield Line("notice", version.command, 1)


def _with_reason(text: str, reason: str) -> str:
    return f"{text}: {reason}" if reason else text
