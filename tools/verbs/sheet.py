"""`sheet`: one character's whole sheet."""

from collections.abc import Iterator
from itertools import groupby

from ...domain.core.blocks import Block, Table, heading, paragraph, segments
from ...ledger.notation.deferred_fields import Someone
from ...ledger.queries.reader import Reader
from ...projections import sheets
from .base import LookAt, find_character


def gauged(line: sheets.SheetLine, most: int) -> str:
    return f"{line.text} {segments(*line.gauge, most)}".strip() if line.gauge else line.text


def tagged_name(sheet: sheets.Sheet, game: str = "") -> str:
    """`Mara (Ana)`, or `Vex (NPC, secret)`."""
    flags = (("NPC", sheet.npc), ("secret", sheet.secret), ("retired", sheet.retired))
    tags = ", ".join(filter(None, [game, sheet.player, *(word for word, on in flags if on)]))
    return f"{sheet.name} ({tags})" if tags else sheet.name


class ShowSheet(LookAt, frozen=True):
    """Show a character's whole sheet."""

    usage = "sheet WHO"
    example = "sheet mara --at scene:1"

    who: Someone

    def read(self, reader: Reader) -> sheets.Sheet:
        return sheets.sheet(self.state(reader), find_character(reader, self.who, self.at))

    def blocks(self, answer: sheets.Sheet) -> Iterator[Block]:
        yield heading(tagged_name(answer, answer.rules.title()))
        rows = [
            ("" if index else section, line.label, gauged(line, 24))
            for section, lines in groupby(answer.lines, lambda line: line.section)
            for index, line in enumerate(lines)
        ]
        if rows:
            yield Table([""] * 3, rows)
        else:
            yield paragraph(
                "Nothing is on this sheet yet. To count something: meter add WHO NAME VALUE"
            )
