"""Mermaid's `timeline`: a period for each scene or, in a long campaign, for each session."""

import re
from collections.abc import Iterator, Sequence

from ...domain.core.calendars import Calendar
from ...domain.core.dates import stored_date
from ...domain.core.names import counted
from ...ledger.queries.reader import Reader
from ...projections.timeline import Session
from .highlights import Moment, best, moments
from .source import ExportSource, Filters
from .text import clipped, printable, utf16_length

LIMIT = 50_000  # Mermaid refuses a longer diagram
BRIEF_WARNING = "GM's copy, holds secrets"
_MOST_SCENES = 40
_MOST_EVENTS = 3
_SPECIAL = re.compile(r'[#:;%"<>=&`\\${}]')
_KEYWORD = re.compile(r"(?i)(title|section|timeline|accTitle|accDescr)\b")


def escaped(text: str, most: int = 100) -> str:
    """Text with all that Mermaid would read as syntax written as entities."""
    text = printable(clipped(text, most))
    return _SPECIAL.sub(lambda found: f"#{ord(found[0])};", text)


def _name(heading: str) -> str:
    return escaped(heading.replace(": ", " · ", 1), 60)


def _line(*parts: str) -> str:
    """A period and its events. Mermaid takes a line that starts with a keyword for a command."""
    text = " : ".join(filter(None, parts))
    return f"    #{ord(text[0])};{text[1:]}\n" if _KEYWORD.match(text) else f"    {text}\n"


def _period(heading: str, date: str, found: Sequence[Moment], calendar: Calendar | None) -> str:
    """It is named by its date, if that is one of the calendar's."""
    names = [_name(heading), escaped(date)]
    said = [escaped(each.text or each.story) for each in best(found, _MOST_EVENTS)]
    return _line(*(reversed(names) if stored_date(calendar, date) else names), *said)


def _sessions(source: ExportSource) -> Iterator[tuple[int, str]]:
    """Each with its number. The backstory counts as session 0."""
    sessions, calendar = source.timeline.sessions, source.timeline.last.calendar
    by_scene = sum(len(each.scenes) for each in sessions) <= _MOST_SCENES
    if past := source.timeline.backstory()[-_MOST_SCENES:]:
        lines = (_line(escaped(it.due), escaped(it.name)) for it in past)
        yield 0, ("  section Backstory\n" if by_scene else "") + "".join(lines)
    periods: list[str] = []
    found: list[Moment] = []
    for session, scene, steps in source.timeline.walk():
        found += moments(steps)
        if by_scene and (scene.kind or found):
            periods.append(_period(scene.heading or "Between scenes", scene.date, found, calendar))
            found = []
        if scene is session.scenes[-1]:
            date = scene.date if calendar else ""
            whole = _period(session.heading, date, found, calendar)
            yield session.number, _section(session, periods, date) if by_scene else whole
            periods, found = [], []


def _section(session: Session, periods: list[str], date: str) -> str:
    if not (periods or session.number):
        return ""
    bare = _line(escaped(date) or session.day or session.name)
    return f"  section {_name(session.heading)}\n" + ("".join(periods) or bare)


def write(reader: Reader, filters: Filters) -> Iterator[str]:
    source = ExportSource(reader, filters)
    parts, room = list(_sessions(source)), LIMIT - 2_000  # the rest is for the top
    first = len(parts)
    while first and (room := room - utf16_length(parts[first - 1][1])) >= 0:
        first -= 1
    warning = source.warning()
    title = [BRIEF_WARNING] if warning else []
    title.append(escaped(source.title))
    if first:
        played = sum(number > 0 for number, _ in parts[:first])
        left_out = f"the first {counted(played, 'session')}" if played else "its beginning"
        title.append(f"without {left_out}, for lack of room")
    if warning:
        yield f"%% {warning}\n"
    yield f"timeline\n  title {' · '.join(title)}\n"
    yield from (text for _, text in parts[first:])
