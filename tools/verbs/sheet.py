"""`sheet`: one character's whole sheet."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ...domain.core.blocks import Block, Line, Table, heading, paragraph, segments
from ...domain.notation.deferred_fields import SubjectName
from ...ledger.api import Ledger
from ...ledger.queries.reader import Reader
from ...ledger.queries.world import subject_named
from ...projections import sheets
from .base import LookAt
from .context import Answer


def gauged(line: sheets.SheetLine, most: int) -> str:
    return f"{line.text} {segments(*line.gauge, most)}".strip() if line.gauge else line.text


def tagged_name(sheet: sheets.Sheet, game: str = "") -> str:
    """`Mara (Ana)`, `Vex (NPC, secret)` or `Saltmarket (place)`."""
    flags = (
        (sheet.kind, sheet.kind != "character"),
        ("NPC", sheet.npc and not sheet.veiled),
        ("veiled", sheet.veiled),
        ("secret", sheet.secret),
        ("off stage", not sheet.onstage),
        ("retired", sheet.retired),
    )
    tags = ", ".join(filter(None, [game, sheet.player, *(word for word, on in flags if on)]))
    return f"{sheet.name} ({tags})" if tags else sheet.name


def sheet_table(lines: Iterable[sheets.SheetLine]) -> Table:
    rows = []
    for section, own in groupby(lines, lambda line: line.section):
        for index, line in enumerate(own):
            text = ". ".join(filter(None, (gauged(line, 24), " ".join(line.story.split()))))
            rows.append(
                ("" if index else section, "" if line.label == section else line.label, text)
            )
    return Table([""] * 3, rows)


class ShowSheet(LookAt, frozen=True):
    """Show a character's whole sheet, or what any other subject holds."""

    usage = "sheet WHO"
    example = "sheet mara --at scene:1"

    who: SubjectName

    def read(self, reader: Reader) -> sheets.Sheet:
        return sheets.sheet(self.state(reader), subject_named(reader, self.who, self.at))

    def answer(self, ledger: Ledger, reader: Reader) -> Answer:
        sheet = self.read(reader)
        return Answer(sheet, self.blocks(sheet, self.state(reader).game_title(sheet.rules)))

    def blocks(self, answer: sheets.Sheet, game: str = "") -> Iterator[Block]:
        yield heading(tagged_name(answer, game))
        yield from (Line("story", text) for text in answer.description.splitlines())
        if answer.lines:
            yield sheet_table(answer.lines)
        elif not (answer.description or answer.veiled):
            yield paragraph(
                "Nothing is on this sheet yet. To count something: meter add WHO NAME VALUE"
            )
