"""TimelineJS's JSON: a slide for each scene or, in a long campaign, for each session."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from html import escape

import msgspec

from ...ledger.queries.reader import Reader
from ...projections.timeline import Scene, Session
from .highlights import Moment, best, moments
from .source import ExportSource, Filters

_MOST_SCENES = 30
_MOST_MOMENTS = 5
_UNITS = ("year", "month", "day", "hour", "minute", "second")


def _paragraph(moment: Moment) -> str:
    lead = escape(moment.text) or (f"{escape(moment.about)}:" if moment.about else "")
    story = f"<em>{escape(moment.story)}</em>" if moment.story else ""
    secret = "(secret)" if moment.secret else ""
    return f"<p>{' '.join(filter(None, [lead, story, secret]))}</p>"


def _slide(when: datetime, shown: str, headline: str, text: str) -> dict[str, object]:
    return {
        "start_date": {unit: getattr(when, unit) for unit in _UNITS},
        # TimelineJS reads this one as HTML twice: to strip its markup, and again to show it.
        "display_date": escape(escape(shown, quote=False), quote=False),
        "text": {"headline": escape(headline), "text": text},
        "autolink": False,
    }


def _start(session: Session, scene: Scene, previous: datetime | None) -> datetime:
    """On the session's day, and after the slide before, since slides are sorted by this."""
    day = date.fromisoformat(session.day)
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
    """Slides are sorted by real time, so these stand in the minutes before the first day."""
    past = source.timeline.backstory()
    for index, it in enumerate(past):
        first = datetime.fromisoformat(source.timeline.sessions[0].day)
        text = f"<p>{escape(it.description)}{' (secret)' if it.secret else ''}</p>"
        yield _slide(first - timedelta(minutes=len(past) - index), it.due, it.name, text)


def _slides(source: ExportSource) -> Iterator[dict[str, object]]:
    sessions = source.timeline.sessions
    by_scene = sum(len(each.scenes) for each in sessions) <= _MOST_SCENES
    when: datetime | None = None
    found: list[Moment] = []
    for session, scene, steps in source.timeline.walk():
        found += moments(steps)
        if not (by_scene or scene is session.scenes[-1]):
            continue
        scenes = [scene] if by_scene else session.scenes
        bare = session.number and not any(each.kind for each in session.scenes)
        if found or bare or any(each.kind for each in scenes):
            when = _start(session, scenes[0], when)
            headline = (by_scene and scene.heading) or session.heading
            shown = f"{session.name} · {scene.date or session.day}"
            yield _slide(when, shown, headline, _slide_text(scenes, found))
        found = []


def write(reader: Reader, filters: Filters) -> Iterator[bytes]:
    source = ExportSource(reader, filters)
    warning = source.warning()
    text = f"<p><b>{escape(warning, quote=False)}</b></p>" if warning else ""
    text += f"<p>{escape(source.extent)}</p>"
    title = {"text": {"text": text, "headline": escape(source.title)}, "autolink": False}
    # TimelineJS refuses a timeline without events.
    events = [*_backstory(source), *_slides(source)]
    events = events or [_slide(datetime.now(), "So far", "No scene yet", "")]
    yield msgspec.json.format(msgspec.json.encode({"title": title, "events": events})) + b"\n"
