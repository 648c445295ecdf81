"""The sessions in one file: the whole of it, or one under each heading that names a session."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from .. import titles
from ..context import line
from ..iron_vault.beats import TEXT_LEVEL, Beat, Heading, Prose, bare
from ..iron_vault.journals import Journal, has_mechanics
from .pages import Page
from .properties import values

_LONGEST_LINE = 100
_UNDERLINE = re.compile("=+")


class Session(NamedTuple):
    journal: Journal
    number: float | None  # as the notes count
    days: list[str]  # that its date could be
    start: int = 0  # the line of its heading, if it is only a part of its file
    stop: int = 0


class Outline(NamedTuple):
    sessions: list[Session]  # oldest first
    rest: Journal | None = None  # what stands under none of them


class _Title(NamedTuple):
    line: int
    level: int
    text: str
    label: titles.Label | None


def outline(page: Page) -> Outline:
    journal, headings = page.journal, _headings(page.journal)
    starts = _starts(page, headings)
    if not starts:
        return Outline([_whole(page, headings)])
    levels, stops = {it.line: it.level for it in starts}, list[int]()
    level = 0
    for it in headings:  # a session ends at the next one, or at a heading above its own
        if level and (it.line in levels or it.level < level < TEXT_LEVEL):
            stops.append(it.line)
            level = 0
        level = levels.get(it.line, level)
    stops += [journal.beats[-1].line + 1] if level else []
    lines = [it.line for it in starts]

    def parted(beats: list[Beat]) -> list[list[Beat]]:
        """The beats of each session, and then the rest."""
        parts: list[list[Beat]] = [[] for _ in range(len(starts) + 1)]
        for beat in beats:
            place = bisect_right(lines, beat.line) - 1
            parts[place if place >= 0 and beat.line < stops[place] else -1].append(beat)
        return parts

    *parts, rest = parted(journal.beats)
    if has_mechanics(rest):  # play outside the sessions: these headings are only scenes
        return Outline([_whole(page, headings)])
    sessions = [
        Session(
            _part(journal, beats, it), it.label and it.label.number, _days(it, beats), it.line, stop
        )
        for it, beats, stop in zip(starts, parts, stops, strict=True)
    ]
    has_text = any(not isinstance(beat.what, Heading) for beat in rest)
    outside = journal._replace(beats=rest, flat=rest, name=f"{journal.name}, outside its sessions")
    return Outline(_named(_oldest_first(sessions)), outside if has_text else None)


def _headings(journal: Journal) -> list[_Title]:
    """The open headings, and the lines such as `**Session 3**` that people write for one."""
    found, lines = list[_Title](), Counter(beat.line for beat in journal.beats)
    for beat in (beat for beat in journal.beats if not beat.secret):
        if isinstance(beat.what, Heading):
            text = bare(beat.what.text)
            found.append(_Title(beat.line, beat.what.level, text, titles.label(text)))
        elif isinstance(beat.what, Prose) and lines[beat.line] == 1 and _may_head(beat.said):
            label = titles.label(text := bare(beat.said))
            if label and label.plain:
                found.append(_Title(beat.line, TEXT_LEVEL, text, label))
    return found


def _may_head(text: str) -> bool:
    in_list = re.match(r"[-*+|] |[0-9]+[.)] ", text)
    return len(text) <= _LONGEST_LINE and not (in_list or "[" in text or text.endswith("."))


def _starts(page: Page, headings: list[_Title]) -> list[_Title]:
    """The headings that begin a session, if the file is a list of sessions."""
    labelled = [it for it in headings if it.label and it.label.leads]
    written = [it for it in labelled if it.level < TEXT_LEVEL]
    starts: list[_Title] = []
    for it in written or (labelled if len(labelled) > 1 else []):
        assert it.label
        last = starts[-1] if starts else None
        # `### Session 3 loot` is a part of the session above it.
        if last and last.label and (it.level > last.level or not it.label.plain):
            same = it.label.number == last.label.number
            if same or (it.level > last.level and not it.label.plain):
                continue
        starts.append(it)
    if page.number is not None:  # it says that it is one session
        return starts if sum(bool(it.label and it.label.plain) for it in starts) > 1 else []
    if len(starts) == 1 and re.search("[0-9]", page.file.path.stem):
        return []
    if starts or has_mechanics(page.journal.beats):
        return starts
    dated = [it for it in headings if titles.is_date(it.text)]
    level = min((it.level for it in dated), default=0)
    dated = [it for it in dated if it.level == level]
    return dated if len(dated) > 1 else []


def _whole(page: Page, headings: list[_Title]) -> Session:
    journal, stem = page.journal, page.file.path.stem
    first = next((beat for beat in journal.beats if not beat.secret), None)
    top = headings[0] if headings and first and headings[0].line == first.line else None
    number = page.number
    if top and top.label and top.level < TEXT_LEVEL and number in (None, top.label.number):
        journal, number = journal._replace(title=top.text, title_line=top.line), top.label.number
    written = values(page.properties, "sessiondate", "dateplayed", "played", "date")
    days = [journal.date] if journal.date else _first_days([*written, stem])
    if top and not days:
        days = _days(top, [beat for beat in journal.beats if beat.line >= top.line])
    return _dated(Session(journal, number, days))


def _dated(session: Session) -> Session:
    day = session.days[0] if len(session.days) == 1 else ""
    return session._replace(journal=session.journal._replace(date=day))


def _part(journal: Journal, beats: list[Beat], title: _Title) -> Journal:
    if title.level == TEXT_LEVEL:
        beats = [
            it for it in beats if it.line != title.line + 1 or not _UNDERLINE.fullmatch(it.said)
        ]
    return journal._replace(beats=beats, flat=beats, title=title.text, title_line=title.line)


def _days(title: _Title, beats: list[Beat]) -> list[str]:
    """The date in a heading, or on a line of its own right below."""
    below = (bare(beat.said[:_LONGEST_LINE]) for beat in beats[1:2] if not beat.secret)
    dates = (re.sub("(?i)^(date|played)( on)?:? *", "", text) for text in below)
    return _first_days([title.text, *filter(titles.is_date, dates)])


def _first_days(texts: list[str]) -> list[str]:
    return next(filter(None, map(titles.days, texts)), [])


def _oldest_first(sessions: list[Session]) -> list[Session]:
    numbers = [it.number or 0 for it in sessions]
    keys = [(it.number or 0, it.days[-1:]) for it in sessions]
    if sum((a > b) - (a < b) for a, b in pairwise(keys)) > 0:
        sessions = sessions[::-1]
    # Where numbers repeat, as when each season starts at 1, only their direction can be trusted.
    return (
        sorted(sessions, key=lambda it: it.number or 0)
        if len(set(numbers)) == len(numbers)
        else sessions
    )


def _named(sessions: list[Session]) -> list[Session]:
    """Each is known by its number or its day, which stay the same as the file grows."""
    seen, found = Counter[str](), []
    for it in sessions:
        key = "".join(it.days[:1]) if it.number is None else f"session {it.number:g}"
        seen[key] += 1
        name = f"{line(it.journal.name, 150)}, {key}" + (f" ({seen[key]})" if seen[key] > 1 else "")
        found.append(_dated(it._replace(journal=it.journal._replace(name=name))))
    return found
