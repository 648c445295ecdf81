"""The one timeline behind every export: chosen entries, grouped into sessions and scenes.

Only the outline is kept. The entries are read again for each walk, so a long campaign streams.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from itertools import islice
from typing import Protocol

from ..domain.common.locations import place_meant
from ..domain.common.scenes import SessionStarted
from ..domain.common.time import DateSet, FellDue
from ..domain.core.ids import age
from ..domain.core.state import State
from ..domain.core.subjects import Character, Subject
from ..domain.entries import evolve
from .agenda import Dated, soonest_first
from .changes import changes
from .narration import Step, cast, sentences
from .players import public
from .selection import Selection

# For an entry that holds no offset. With the day changing at 06:00 UTC, an evening's play keeps
# its date from California to New Zealand.
_ASSUMED_UTC_OFFSET = -6 * 60


@dataclass(slots=True)
class Scene:
    """A stretch of one session: a scene, a game's own phase such as an intermission, or neither."""

    kind: str  # "scene", the phase's name, or empty
    number: int  # of the latest scene to have started
    title: str = ""
    location: str = ""
    goal: str = ""
    continued: bool = False  # from the session before
    date: str = ""  # in the world, at its last chosen entry
    time: int = 0  # of its first chosen entry
    count: int = 0
    place: int | None = None  # the subject that its location names

    @property
    def heading(self) -> str:
        name = f"Scene {self.number}" if self.kind == "scene" else self.kind.title()
        heading = f"{name}: {self.title}" if self.title else name
        return f"{heading} (continued)" if self.continued else heading


@dataclass(slots=True)
class Session:
    """A session runs until the next one starts. What comes before the first is session 0."""

    number: int
    title: str
    day: str  # the real day, as 2026-03-14; empty if it is not known
    zone: timezone  # in which it was played
    before: State  # its first chosen entry
    after: State  # its last
    scenes: list[Scene] = field(default_factory=list)
    cast: dict[int, int] = field(default_factory=dict)  # how many entries name each subject; a
    # place that is only a scene's location has 0

    @property
    def name(self) -> str:
        return f"Session {self.number}" if self.number else "Preparation"

    @property
    def heading(self) -> str:
        return f"{self.name}: {self.title}" if self.title else self.name

    @property
    def count(self) -> int:
        return sum(scene.count for scene in self.scenes)


class Steps(Protocol):
    def __call__(self, *, start: int) -> Iterator[Step]:
        """Read the line afresh, after its first `start` entries."""


class Timeline:
    def __init__(
        self, steps: Steps, selection: Selection, start: int = 0, seen: State | None = None
    ) -> None:
        """With `start`, that many entries are skipped: a session begins next, and `seen` is the
        players' state there, if it is not the reader's."""
        self._steps = steps
        self.selection = selection
        self._filtered = selection != Selection()
        self.sessions: list[Session] = []
        self.last = State()  # after the last chosen entry
        self.secret_entries = False  # a chosen entry tells something that players have not seen
        self.secret_states = False  # the states around one may do so
        self.start = start  # how many entries lie before the first chosen one
        self._played: set[int] = set()  # occasions that came to pass at the table
        self._survey(seen)

    @property
    def count(self) -> int:
        return sum(session.count for session in self.sessions)

    def characters(self) -> list[Character]:
        """Those whom a chosen entry names, as they last were: players' characters first."""
        return sorted(
            (each for each in self.subjects() if each.is_character), key=lambda each: each.npc
        )

    def subjects(self) -> list[Subject]:
        """The same for subjects of every kind, oldest first."""
        named = {who for session in self.sessions for who in session.cast}
        return [self.last.subject(who) for who in sorted(named, key=age)]

    def backstory(self) -> list[Dated]:
        """The occasions that lay in the past when they were added, oldest first."""
        named = (it for it in self.subjects() if it.kind == "occasion" and not it.yearly)
        found = soonest_first(self.last, [it for it in named if it.id not in self._played])
        return [it for it in found if (it.days_left or 0) < 0]

    def steps(self) -> Iterator[Step]:
        steps = self._steps(start=self.start)
        return islice(self.selection.of(steps) if self._filtered else steps, self.count)

    def walk(self) -> Iterator[tuple[Session, Scene, Iterator[Step]]]:
        """Each scene with its entries, which are there only until the next scene is asked for."""
        steps = self.steps()
        for session in self.sessions:
            for scene in session.scenes:
                own = islice(steps, scene.count)
                yield session, scene, own
                for _ in own:
                    pass

    def _survey(self, seen: State | None) -> None:
        session: Session | None = None
        scene, hidden, wanted = Scene("", 0), seen is not None, self.selection.sessions
        for step in self._steps(start=self.start):
            story = step.after.story
            if wanted and story.session > wanted[-1]:
                break
            if session is None or session.number != story.session:
                session = _session(step)
                scene = _scene(step, continued=not _opens(step))
            elif _opens(step):
                scene = _scene(step, continued=False)
            shown = step.entry if self.secret_entries else public(step.entry)
            hidden |= shown is not step.entry
            was = seen = seen or step.before
            if not self.secret_entries:
                seen = evolve(was, shown.events if shown else ()) if hidden else step.after
            if self._filtered and not any(self.selection.of([step])):
                continue
            self._count(session, scene, step)
            self.secret_states = hidden
            if hidden and not self.secret_entries:
                # Even a public entry can give a secret away: "spotlight Sexton -> Mara".
                self.secret_entries = shown is not step.entry or _differs(step, was, seen)

    def _count(self, session: Session, scene: Scene, step: Step) -> None:
        if not self.sessions:
            self.start = step.length - 1
        if not session.scenes:
            self.sessions.append(session)
            session.before = step.before
        if not scene.count:
            session.scenes.append(scene)
            scene.time = step.entry.time
            if scene.place is not None:
                session.cast.setdefault(scene.place, 0)
        scene.count += 1
        # Days that pass after a scene's last deed lead to the next scene.
        if not (scene.date and isinstance(step.entry.events[0], DateSet)):
            scene.date = step.after.story.date
        self.last = session.after = step.after
        self._played.update(it.who for it in step.entry.events if isinstance(it, FellDue))
        for who in cast(step.entry):
            session.cast[who] = session.cast.get(who, 0) + 1


def _session(first: Step) -> Session:
    entry, story = first.entry, first.after.story
    offset = _ASSUMED_UTC_OFFSET if entry.utc_offset is None else entry.utc_offset
    zone = timezone(timedelta(minutes=offset))
    day = datetime.fromtimestamp(entry.time, zone).date().isoformat()
    for event in entry.events:
        if isinstance(event, SessionStarted) and (event.date or event.undated):
            day = event.date
    return Session(story.session, story.session_title, day, zone, first.before, first.after)


def _opens(step: Step) -> bool:
    old, new = step.before.story, step.after.story
    return new.phase != "between" and (old.scene, old.phase) != (new.scene, new.phase)


def _scene(step: Step, *, continued: bool) -> Scene:
    it = step.after.story
    if it.phase == "between":
        return Scene("", it.scene)
    if it.phase != "scene":
        return Scene(it.phase, it.scene, continued=continued)
    scene = Scene("scene", it.scene, it.scene_title, it.location, it.goal, continued)
    if place := place_meant(step.after, it.location):
        scene.place = place.id
    return scene


def _differs(step: Step, before: State, after: State) -> bool:
    """Whether an entry reads differently between the players' two states."""
    theirs = step._replace(before=before, after=after)
    return sentences(step) != sentences(theirs) or (
        changes(step.before, step.after) != changes(before, after)
    )
