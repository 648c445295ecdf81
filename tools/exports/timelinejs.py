"""TimelineJS's JSON: a slide for each scene or, in a long campaign, for each session."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from html import escape

import msgspec

from ...domain.core.calendars import GREGORIAN, Calendar, Date
from ...domain.core.dates import stored_date
from ...ledger.queries.reader import Reader
from ...projections.timeline import Scene, Session, Timeline
from .highlights import Moment, best, moments
from .source import ExportSource, Filters

_MOST_SCENES = 30
_MOST_MOMENTS = 5
_UNITS = ("year", "month", "day", "hour", "minute", "second")
_FARTHEST_YEAR = 270_000
_LEAP_YEAR = 2000

When = dict[str, int]


def _paragraph(moment: Moment) -> str:
    lead = escape(moment.text) or (f"{escape(moment.about)}:" if moment.about else "")
    story = f"<em>{escape(moment.story)}</em>" if moment.story else ""
    secret = "(secret)" if moment.secret else ""
    return f"<p>{' '.join(filter(None, [lead, story, secret]))}</p>"


def _parts(when: datetime) -> When:
    return {unit: getattr(when, unit) for unit in _UNITS}


class _StoryTime:
    """Places slides by the campaign's calendar. TimelineJS knows only the Gregorian one, so a day
    of any other stands at the same share of the same year."""

    def __init__(self, calendar: Calendar, first: Date) -> None:
        self._calendar, self._date = calendar, first
        self._slides: Counter[Date] = Counter()

    @classmethod
    def of(cls, timeline: Timeline) -> "_StoryTime | None":
        """None unless the story has days in a calendar, all within the reach of TimelineJS."""
        calendar = timeline.last.calendar
        scenes = [it.date for session in timeline.sessions for it in session.scenes]
        dates = [date for text in scenes if (date := stored_date(calendar, text))]
        if calendar and dates and all(abs(it.year) <= _FARTHEST_YEAR for it in dates):
            return cls(calendar, dates[0])
        return None

    def place(self, text: str) -> When:
        """A second after the last slide of that day. Text that is no date keeps the last day."""
        calendar = self._calendar
        self._date = date = stored_date(calendar, text) or self._date
        self._slides[date] += 1
        if [it.longest for it in calendar.months] == [it.longest for it in GREGORIAN.months]:
            when = datetime(_LEAP_YEAR, date.month + 1, date.day)
        else:
            start, end = (calendar.number(Date(date.year + n, 0, 1)) for n in (0, 1))
            share = (calendar.number(date) - start) / (end - start)
            when = datetime(_LEAP_YEAR + 1, 1, 1) + timedelta(days=365 * share)
        year = date.year if date.year > 0 or calendar.year_zero else date.year - 1
        year = max(-_FARTHEST_YEAR - 1, year)  # backstory may be older still
        return _parts(when + timedelta(seconds=self._slides[date])) | {"year": year}


def _slide(when: When, shown: str, headline: str, text: str) -> dict[str, object]:
    return {
        "start_date": when,
        # TimelineJS reads this one as HTML twice: to strip its markup, and again to show it.
        "display_date": escape(escape(shown, quote=False), quote=False),
        "text": {"headline": escape(headline), "text": text},
        "autolink": False,
    }


def _days(sessions: Sequence[Session]) -> dict[int, date]:
    """Each session's day on the axis. One that is not known shares that of the next known one."""
    found: dict[int, date] = {}
    day = None
    for it in reversed(sessions):
        entered = datetime.fromtimestamp(it.scenes[0].time, it.zone).date()
        found[it.number] = day = date.fromisoformat(it.day) if it.day else day or entered
    return found


def _start(session: Session, scene: Scene, day: date, previous: datetime | None) -> datetime:
    """On the session's day, and after the slide before, since slides are sorted by this."""
    began, entered = (
        datetime.fromtimestamp(each.time, session.zone).replace(tzinfo=None)
        for each in (session.scenes[0], scene)
    )
    when = entered if began.date() == day else datetime.combine(day, time(12))
    if previous and when <= previous and (previous.date() - day).days in (0, 1):
        return previous + timedelta(minutes=1)
    return when


def _slide_text(scenes: Sequence[Scene], found: Sequence[Moment]) -> str:
    setting = (
        (("Location", scenes[0].location), ("Goal", scenes[0].goal)) if len(scenes) == 1 else ()
    )
    facts = "<br>".join(f"<b>{label}:</b> {escape(text)}" for label, text in setting if text)
    paragraphs = "".join(map(_paragraph, best(found, _MOST_MOMENTS)))
    return f"<p>{facts}</p>{paragraphs}" if facts else paragraphs


def _backstory(source: ExportSource) -> Iterator[dict[str, object]]:
    """Where slides are placed by real time, these stand in the minutes before the first day."""
    story_time = _StoryTime.of(source.timeline)
    past = source.timeline.backstory()
    sessions = source.timeline.sessions
    days = _days(sessions)
    for index, it in enumerate(past):
        first = datetime.combine(days[sessions[0].number], time())
        text = f"<p>{escape(it.description)}{' (secret)' if it.secret else ''}</p>"
        real = _parts(first - timedelta(minutes=len(past) - index))
        yield _slide(story_time.place(it.due) if story_time else real, it.due, it.name, text)


def _slides(source: ExportSource) -> Iterator[dict[str, object]]:
    sessions = source.timeline.sessions
    by_scene = sum(len(each.scenes) for each in sessions) <= _MOST_SCENES
    days = _days(sessions)
    when: datetime | None = None
    story_time = _StoryTime.of(source.timeline)
    found: list[Moment] = []
    for session, scene, steps in source.timeline.walk():
        found += moments(steps)
        if not (by_scene or scene is session.scenes[-1]):
            continue
        scenes = [scene] if by_scene else session.scenes
        bare = session.number and not any(each.kind for each in session.scenes)
        if found or bare or any(each.kind for each in scenes):
            when = _start(session, scenes[0], days[session.number], when)
            headline = (by_scene and scene.heading) or session.heading
            shown = " · ".join(filter(None, (session.name, scene.date or session.day)))
            placed = story_time.place(scene.date) if story_time else _parts(when)
            yield _slide(placed, shown, headline, _slide_text(scenes, found))
        found = []


def write(reader: Reader, filters: Filters) -> Iterator[bytes]:
    source = ExportSource(reader, filters)
    warning = source.warning()
    text = f"<p><b>{escape(warning, quote=False)}</b></p>" if warning else ""
    text += f"<p>{escape(source.extent)}</p>"
    title = {"text": {"text": text, "headline": escape(source.title)}, "autolink": False}
    # TimelineJS refuses a timeline without events.
    events = [*_backstory(source), *_slides(source)]
    events = events or [_slide(_parts(datetime.now()), "So far", "No scene yet", "")]
    yield msgspec.json.format(msgspec.json.encode({"title": title, "events": events})) + b"\n"
