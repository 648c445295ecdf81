"""`calendar`: today, and what is coming."""

from collections.abc import Iterator

from ...domain.core.blocks import BLANK, Block, heading, notice, paragraph
from ...ledger.queries.reader import Reader
from ...projections.agenda import Agenda, agenda
from .base import Question
from .threads import dated_lines


class ShowCalendar(Question, frozen=True):
    """Show today's date in the world, and what is coming. `all` adds the past occasions."""

    usage = "calendar"
    example = "calendar"

    all: bool = False

    def read(self, reader: Reader) -> Agenda:
        return agenda(self.state(reader))

    def blocks(self, answer: Agenda) -> Iterator[Block]:
        if answer.date:
            yield heading(", ".join(filter(None, (answer.weekday, answer.date))))
        else:
            yield paragraph("There is no date yet. To set one: date DATE")
        if answer.calendar:
            yield notice(f"Calendar: {answer.calendar}")
        else:
            yield notice("To count days: calendar use gregorian, or calendar load FILE")
        for title, found in (("Coming", answer.coming), ("Past", answer.past if self.all else ())):
            if found:
                yield from (BLANK, heading(title), *dated_lines(found))
