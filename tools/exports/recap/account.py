"""The chosen sessions as one reader sees them, from the title to the seal."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from ....domain.common.pins import RecapChosen
from ....domain.common.scenes import SessionStarted
from ....domain.core.events import Whisper
from ....domain.core.names import sentence
from ....ledger.queries.reader import Reader
from ....projections.narration import Step
from ....projections.timeline import Scene, Session
from ..source import ExportSource, Filters
from .beat_text import paragraphs
from .beats import Beat, beat_of
from .chat_text import plain
from .left_off import left_off
from .scenes import PlayedScene, scene_blocks
from .totals import Totals


def _choices(reader: Reader, start: int) -> dict[int, bool]:
    """Whether each entry that the GM has pinned or omitted since `start` is in the recap."""
    found: dict[int, bool] = {}
    for _, entry in takewhile(lambda it: it[0].length > start, reader.backwards()):
        if isinstance(event := entry.events[0], RecapChosen):
            found.setdefault(event.entry, event.pinned)
    return found


def _in_play(step: Step) -> bool:
    """Whether an entry lies within its session, and not after `session end`."""
    old, new = step.before.story, step.after.story
    return old.in_session or new.in_session or not new.session


def _ends_session(step: Step) -> bool:
    return step.before.story.in_session and not step.after.story.in_session


def _is_dated(step: Step) -> bool:
    """Whether it is more than the session's opening, before which days are often made to pass."""
    opens = any(isinstance(it, SessionStarted) for it in step.entry.events)
    return bool(step.after.story.date) and not opens and step.entry.events[0].worth() != "aside"


def _dates(session: Session, in_world: list[str]) -> str:
    world = " to ".join(dict.fromkeys(filter(None, in_world)))
    parts = session.day and f"Played on {session.day}", world and f"In the story: {world}"
    text = " ".join(plain(sentence(it)) for it in parts if it)
    return f"\n*{text}*" if text else ""


class Account:
    def __init__(self, reader: Reader, filters: Filters) -> None:
        self.source = source = ExportSource(reader, filters)
        timeline = source.timeline
        self._choices = _choices(reader, timeline.start)
        self._end = timeline.sessions[0].before if timeline.sessions else timeline.last
        self._totals = Totals(self._end, timeline.selection.who)

    def _is_told(self, step: Step) -> bool:
        first = step.entry.events[0]
        # A recap is for the whole table, even when one player exports it.
        whisper = self.source.reader.players and isinstance(first, Whisper) and bool(first.to)
        return not whisper and self._choices.get(step.entry.number, _in_play(step))

    def _session(
        self, session: Session, parts: Iterator[tuple[Session, Scene, Iterator[Step]]]
    ) -> Iterator[str]:
        scenes: list[PlayedScene] = []
        later = PlayedScene(Scene("afterwards", 0))
        summary: Beat | None = None
        dates: list[str] = []
        for _, scene, steps in parts:
            told = PlayedScene(scene)
            for step in steps:
                if self._is_told(step):
                    self._totals.add(step)
                    if _ends_session(step):
                        summary = beat_of(step, pinned=False)._replace(clauses=())
                    else:
                        pinned = step.entry.number in self._choices
                        (told if _in_play(step) else later).add(step, pinned=pinned)
                if _in_play(step):
                    self._end = step.after
                    dates += [step.after.story.date] if _is_dated(step) else []
            scenes += [told] if told.played else []
        title = self.source.title + (f" · {session.heading}" if session.number else "")
        blocks = paragraphs(summary) if summary else []
        blocks += scene_blocks([*scenes, later] if later.played else scenes)
        # Preparation is not worth a heading of its own, unless it is all that was asked for.
        if blocks or session.number or len(self.source.timeline.sessions) == 1:
            yield f"## {plain(title)}{_dates(session, [*dates[:1], self._end.story.date])}"
            yield from blocks or ["There is no story to tell."]

    def blocks(self) -> Iterator[str]:
        """Headings and paragraphs. A list is one paragraph."""
        timeline = self.source.timeline
        if not timeline.sessions:
            yield from (f"## {plain(self.source.title)}", "Nothing has happened yet.")
        sessions = {it.number: it for it in timeline.sessions}
        for number, parts in groupby(timeline.walk(), lambda part: part[0].number):
            yield from self._session(sessions[number], parts)
        if totals := "\n".join(self._totals.lines(timeline.last)):
            yield from ("### What changed", totals)
        if state := list(left_off(self._end, timeline.selection.who)):
            yield from ("### Where we left off", *state)
        yield f"Seal: `{self.source.reader.seal}`"
