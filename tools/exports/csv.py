"""A row for each event, for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator

from ...domain.core.state import Names
from ...domain.core.verbs import subjects_in, tag_of
from ...ledger.queries.entry_notation import dice_text
from ...ledger.queries.reader import Reader
from ...projections.changes import changes
from ...projections.narration import Step, iso_time
from .source import ExportSource, Filters
from .text import printable

COLUMNS = (
    "entry", "time", "by", "session", "scene", "secret",
    "event", "characters", "text", "changes", "story", "dice",
)  # fmt: skip

_FORMULA = re.compile(r"\s*[-=+@－＝＋＠]")


def _cell(value: str | int) -> str | int:
    """A spreadsheet takes text that starts with an apostrophe as text."""
    if isinstance(value, int):
        return value
    text = printable(value)
    return "'" + text if _FORMULA.match(text) else text


def _rows(step: Step) -> Iterator[list[str | int]]:
    entry, story = step.entry, step.after.story
    names = Names(step.after, step.before)
    changed = (it for it in changes(step.before, step.after) if not it.minor)
    # These belong to the whole entry, so only its first row has them.
    whole = (
        "; ".join(f"{it.owner} {it}".strip() for it in changed),
        entry.command.story,
        dice_text(entry.dice),
    )
    for index, event in enumerate(entry.events):
        named = map(step.after.subject, subjects_in(event))
        yield [
            entry.number,
            iso_time(entry.time),
            entry.by,
            story.session,
            story.scene,
            "yes" if event.secret or (entry.secret and not index) else "no",
            tag_of(type(event)),
            "; ".join(it.name for it in named if it.is_character),
            event.narrate(names),
            *(("", "", "") if index else whole),
        ]


def write(reader: Reader, filters: Filters) -> Iterator[str]:
    source = ExportSource(reader, filters)
    # As the heading of an empty column, the warning is at the top and upsets no reader of CSV.
    warning = list(filter(None, [source.warning()]))
    buffer = io.StringIO()
    csv.writer(buffer).writerow([*COLUMNS, *warning])
    yield "\ufeff" + buffer.getvalue()  # without the mark, Excel reads UTF-8 as a legacy code page
    # By default LibreOffice also starts a new cell at a semicolon or a tab that is not in quotes.
    sheet = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    for step in source.timeline.steps():
        buffer.seek(0)
        buffer.truncate()
        sheet.writerows([*map(_cell, row), *("" for _ in warning)] for row in _rows(step))
        yield buffer.getvalue()
