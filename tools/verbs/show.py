"""`show`: one entry in full."""

from ...ledger.notation.deferred_fields import Point
from ...ledger.queries import show
from ...ledger.queries.reader import Reader
from ...projections.changes import by_owner
from ...projections.narration import Narration
from ...projections.prose import Line, entry_lines
from ..terminal.screen import Screen, local_time
from .base import Review


def in_full(told: Narration) -> list[Line]:
    """An entry with every change, the minor ones too."""
    lines = [line for line in entry_lines(told) if line.role != "numbers"]
    indent = len(str(told.number)) + 3
    return lines + [Line("numbers", text, indent) for text in by_owner(told.changes)]


class Show(Review, frozen=True):
    """Show one entry in full: its command, dice, events, changes and other versions."""

    usage = "show POINT"
    example = "show scene:1"

    point: Point

    def read(self, reader: Reader) -> show.EntryDetails:
        return show.show(reader, self.point)

    def draw(self, answer: show.EntryDetails, screen: Screen) -> None:
        told = answer.entry
        screen.lines(in_full(told))
        if not answer.standing:
            screen.say("Not on this line: it was undone or struck, or is on another.", "warning")
        corrected = ""
        if it := answer.corrected:
            corrected = f"{local_time(it.time)} by {it.by}" + f": {it.reason}" * bool(it.reason)
        during = (("session", told.session), ("scene", told.scene))
        rows = [
            ("Entered", f"{local_time(told.time)} by {told.by}"),
            ("Amended" if it and it.operation == "amend" else "Corrected", corrected),
            ("During", ", ".join(f"{noun} {count}" for noun, count in during if count)),
            ("Command", answer.command),
            ("Dice", answer.dice),
            ("Events", "\n".join(answer.events)),
        ]
        screen.say()
        screen.table(["", ""], [row for row in rows if row[1]])
        for version in answer.other_versions:
            how = "As first entered" if version.operation in ("entry", "import") else "As corrected"
            when = f"on {version.branch}, {local_time(version.time)} by {version.by}"
            screen.say(f"\n{how} {when}" + f": {version.reason}" * bool(version.reason), "head")
            screen.lines(entry_lines(version.entry, indent=1))
            screen.say(version.command, "notice", 1)
