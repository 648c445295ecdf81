"""`status`: the table at a glance."""

from collections.abc import Iterator

from ...domain.core.blocks import BLANK, Block, Line, Pairs, Table, heading, paragraph
from ...ledger.queries.reader import Reader
from ...projections import sheets
from .base import LookAt
from .clocks import clock_table
from .sheet import gauged, tagged_name

_MOST_COLUMNS = 6


class Status(LookAt, frozen=True):
    """Show the table at a glance, with what tables tend to forget."""

    usage = "status"
    example = "status"

    def read(self, reader: Reader) -> sheets.Status:
        return sheets.status(self.state(reader), reader.title)

    def blocks(self, answer: sheets.Status) -> Iterator[Block]:
        yield heading(f"{answer.title} (at {self.at})" if self.at else answer.title)
        yield paragraph(answer.where)
        story = answer.story
        for label, text in (("Location", story.location), ("Goal", story.goal)):
            if text and story.phase == "scene":
                yield paragraph(f"{label}: {text}")
        if answer.offstage and not answer.characters:
            yield from (BLANK, paragraph("Nobody is on stage. To bring someone on: onstage WHO"))
        elif not answer.characters:
            yield from (BLANK, paragraph("No characters yet. To add one: character add NAME"))
        for game in dict.fromkeys(sheet.rules for sheet in answer.characters):
            yield from (BLANK, _party_table([it for it in answer.characters if it.rules == game]))
        if answer.table:
            yield from (BLANK, Pairs([(line.label, gauged(line, 12)) for line in answer.table]))
        if answer.clocks:
            yield from (BLANK, heading("Clocks"), clock_table(answer.clocks))
        if answer.reminders:
            yield from (BLANK, heading("Reminders"))
            yield from (Line("warning", f"- {reminder}", 1) for reminder in answer.reminders)


def _party_table(party: list[sheets.Sheet]) -> Table:
    glances = [{line.label: line.text for line in each.lines if line.glance} for each in party]
    labels = list(dict.fromkeys(label for glance in glances for label in glance))
    if len(labels) > _MOST_COLUMNS:  # what only a few have shares a column, so that no word breaks
        labels = [it for it in labels if 2 * sum(it in glance for glance in glances) > len(party)]
    rows = [
        [tagged_name(sheet), *(glance.pop(label, "") for label in labels)]
        for sheet, glance in zip(party, glances, strict=True)
    ]
    if not any(glances):
        return Table(["", *labels], rows)
    rests = (", ".join(f"{label} {text}" for label, text in it.items()) for it in glances)
    return Table(
        ["", *labels, "Also"], [[*row, rest] for row, rest in zip(rows, rests, strict=True)]
    )
