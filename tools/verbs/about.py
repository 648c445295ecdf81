"""`about`: all that is known of a subject."""

from collections.abc import Iterator

from ...domain.core.blocks import BLANK, Block, Line, Pairs, heading, notice
from ...domain.notation.deferred_fields import SubjectName
from ...ledger.queries import world
from ...ledger.queries.reader import Reader
from ...projections.about import About
from .base import Question
from .hits import hit_lines
from .sheet import sheet_table, tagged_name
from .threads import dated_lines

_SHOWN = 8  # of each list of entries
_SECTIONS = ("Facts", "Conditions", "Meters", "Gear")  # `sheet` has the rest


class ShowAbout(Question, frozen=True):
    """Show all that is known of a character, a place or any other subject.

    That is its facts and holdings, its threads and notes, the stories that mention it, and when
    it was first and last seen. Long lists show only their end, unless you ask for `all`.
    """

    usage = "about SUBJECT"
    example = "about mara"

    subject: SubjectName
    all: bool = False

    def read(self, reader: Reader) -> About:
        return world.about(reader, self.subject, self.at)

    def blocks(self, answer: About) -> Iterator[Block]:
        sheet = answer.sheet
        yield heading(tagged_name(sheet))
        yield from (Line("story", text) for text in sheet.description.splitlines())
        yield Pairs([(label, text) for label, text in _links(answer) if text])
        if lines := [line for name in _SECTIONS for line in sheet.lines if line.section == name]:
            yield from (BLANK, sheet_table(lines))
        if answer.threads:
            yield from (BLANK, heading("Threads"), *dated_lines(answer.threads))
        lists = (("Scenes", answer.scenes), ("Notes", answer.notes), ("Stories", answer.stories))
        for title, hits in (each for each in lists if each[1]):
            shown = hits if self.all else hits[-_SHOWN:]
            yield from (BLANK, heading(title), *hit_lines(shown))
            if len(hits) > len(shown):
                yield notice(f"These are the last {_SHOWN} of {len(hits):,}. For the rest: --all")


def _links(it: About) -> Iterator[tuple[str, str]]:
    yield "Once called", ", ".join(it.former_names)
    yield "In", ", ".join(it.inside)
    yield "Places in it", ", ".join(it.places)
    if it.dated:
        yield "Status", it.dated.status
        yield "Date", ", ".join(filter(None, (it.dated.due, it.dated.when())))
        yield "About", ", ".join(it.dated.about)
    yield "Clocks", ", ".join(it.clocks)
    for label, hit in (("First seen", it.first_seen), ("Last seen", it.last_seen)):
        yield label, f"#{hit.number}, {hit.place()}" if hit else ""
