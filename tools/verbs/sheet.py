"""`sheet`: one character's whole sheet."""

from itertools import groupby

from ...ledger.notation.deferred_fields import Someone
from ...ledger.queries.reader import Reader
from ...projections import sheets
from ..terminal.screen import Screen, segments
from .base import LookAt, find_character


def gauged(line: sheets.SheetLine, most: int) -> str:
    return f"{line.text} {segments(*line.gauge, most)}".strip() if line.gauge else line.text


def sheet_tags(sheet: sheets.Sheet) -> list[str]:
    flags = (("NPC", sheet.npc), ("secret", sheet.secret), ("retired", sheet.retired))
    return [sheet.player] * bool(sheet.player) + [word for word, on in flags if on]


class ShowSheet(LookAt, frozen=True):
    """Show a character's whole sheet."""

    usage = "sheet WHO"
    example = "sheet mara --at scene:1"

    who: Someone

    def read(self, reader: Reader) -> sheets.Sheet:
        return sheets.sheet(self.state(reader), find_character(reader, self.who, self.at))

    def draw(self, answer: sheets.Sheet, screen: Screen) -> None:
        about = [answer.rules.title()] * bool(answer.rules) + sheet_tags(answer)
        screen.say(answer.name + f" ({', '.join(about)})" * bool(about), "head")
        rows = [
            (section * (index == 0), line.label, gauged(line, 24))
            for section, lines in groupby(answer.lines, lambda line: line.section)
            for index, line in enumerate(lines)
        ]
        if rows:
            screen.table([""] * 3, rows)
        else:
            screen.say("Nothing is on this sheet yet. To count something: meter add WHO NAME VALUE")
