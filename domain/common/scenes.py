"""Sessions, scenes, encounters and the in-world date."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext, at_least
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import ParsedText, Seat
from ..core.names import sentence
from ..core.ruleset import enabled_rulesets
from ..core.state import Names, Plan, State, Turns
from .locations import Location, warn_of_secret_place
from .plans import PlanStarted, WhichPlan, find_plan
from .stage import bring_on, change_stage

UNKNOWN_DAY = "unknown"


def _titled(start: str, title: str) -> str:
    return sentence(f"{start}: {title}" if title else start)


class SessionStarted(Event, frozen=True, tag="core.session-started"):
    number: int
    title: str = ""
    date: str = ""
    undated: bool = False  # its real day is not known, and is not the day of the entry

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return state.with_story(session=self.number, in_session=True, session_title=self.title)

    def narrate(self, names: Names) -> str:
        when = f" on {self.date}" if self.date else ""
        return _titled(f"Session {self.number} begins{when}", self.title)


class SessionEnded(Event, frozen=True, tag="core.session-ended"):
    number: int

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return state.with_story(in_session=False)

    def narrate(self, names: Names) -> str:
        return f"Session {self.number} ends."


class SceneStarted(Event, frozen=True, tag="core.scene-started"):
    number: int
    title: str = ""
    goal: str = ""
    location: str = ""
    level: int | None = None

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return state.with_story(
            scene=self.number,
            phase="scene",
            scene_title=self.title,
            goal=self.goal,
            location=self.location,
        )

    def narrate(self, names: Names) -> str:
        details = (("Location", self.location), ("Goal", self.goal))
        return " ".join(
            [_titled(f"Scene {self.number} begins", self.title)]
            + [_titled(label, text) for label, text in details if text]
        )


class SceneEnded(Event, frozen=True, tag="core.scene-ended"):
    number: int

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return state.with_story(phase="between")

    def narrate(self, names: Names) -> str:
        return f"Scene {self.number} ends."


class EncounterStarted(Event, frozen=True, tag="core.encounter-started"):
    number: int
    title: str = ""

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return state.with_story(
            encounter=self.number, in_encounter=True, encounter_title=self.title
        )

    def narrate(self, names: Names) -> str:
        return _titled("An encounter begins", self.title)


class EncounterEnded(Event, frozen=True, tag="core.encounter-ended"):
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return replace(state.with_story(in_encounter=False), turns=Turns())

    def narrate(self, names: Names) -> str:
        return "The encounter ends."


def end_scene(ctx: DecisionContext) -> Iterator[Event]:
    """End the encounter and the scene, if they are open."""
    if ctx.state.story.in_encounter:
        yield EncounterEnded()
    if ctx.state.story.phase == "scene":
        yield SceneEnded(ctx.state.story.scene)


def end_session(ctx: DecisionContext) -> Iterator[Event]:
    """End the session, if one is open, and bring back those who missed it."""
    if ctx.state.story.in_session:
        yield SessionEnded(ctx.state.story.session)
        yield from bring_on(ctx.state, [each.id for each in ctx.state.active() if each.absent])


def _real_date(text: str) -> str:
    from datetime import date

    if text.lower() == UNKNOWN_DAY:
        return UNKNOWN_DAY
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise BadInput(f'"{text[:80]}" is not a date. Write it as 2026-03-14.') from None


class StartSession(Command, frozen=True, tag="core.session-start"):
    """Start a session of play, ending one left open. `date` is the real day, if not today.

    With `date=unknown`, exports give it no day. The characters of `absent` players are off stage
    until it ends.
    """

    usage = "session start [TITLE]"
    example = 'session start "Low tide" date=2026-03-14'

    title: str = ""
    date: Annotated[str, ParsedText(_real_date)] = ""
    absent: tuple[Seat, ...] = ()

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        for seat in self.absent:
            ctx.state.check_seat(seat)
        yield from end_session(ctx)
        undated = self.date == UNKNOWN_DAY
        date = "" if undated else self.date
        yield SessionStarted(ctx.state.story.session + 1, self.title, date, undated)
        away = [each.id for each in ctx.state.on_stage() if each.seat in self.absent]
        yield from change_stage(ctx.state, away, onstage=False, absent=True)


class EndSession(Command, frozen=True, tag="core.session-end"):
    """End the session. An open scene carries over to the next."""

    usage = "session end"
    example = "session end"

    @classmethod
    def offered(cls, state: State) -> bool:
        return state.story.in_session

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if not self.offered(ctx.state):
            raise Refusal("core.no-session", "No session is open. To begin one: session start")
        yield from end_session(ctx)


class StartScene(Command, frozen=True, tag="core.scene-start"):
    """Start a scene, ending the scene or intermission that is open.

    A `plan` gives the scene its title, goal and location, and brings its cast on stage.
    """

    usage = "scene start [TITLE]"
    example = 'scene start "The docks" goal="Find the ledger" location=Saltmarket'

    title: str = ""
    goal: str = ""
    location: Location = ""
    level: int | None = None
    plan: WhichPlan | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        plan = Plan("") if self.plan is None else find_plan(ctx.state, self.plan)
        if self.level is not None:
            at_least(0, self.level, "A scene's level")
        yield from end_scene(ctx)
        for ruleset in enabled_rulesets(ctx.state):
            yield from ruleset.make_way(ctx)
        number = ctx.state.story.scene + 1
        goal, location = self.goal or plan.goal, self.location or plan.location
        warn_of_secret_place(ctx, location)
        yield SceneStarted(number, self.title or plan.name, goal, location, self.level)
        if self.plan is not None:
            cast = [who for who in plan.cast if not ctx.state.character(who).retired]
            yield from bring_on(ctx.state, cast)
            yield PlanStarted(self.plan, plan.prep, secret=True)


class EndScene(Command, frozen=True, tag="core.scene-end"):
    """End the scene, and any encounter in it."""

    usage = "scene end"
    example = "scene end"

    @classmethod
    def offered(cls, state: State) -> bool:
        return state.story.phase == "scene"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if not self.offered(ctx.state):
            raise Refusal("core.no-scene", "No scene is open. To begin one: scene start")
        yield from end_scene(ctx)


class StartEncounter(Command, frozen=True, tag="core.encounter-start"):
    """Start an encounter, ending one left open."""

    usage = "encounter start [TITLE]"
    example = 'encounter start "The card table"'

    title: str = ""

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        story = ctx.state.story
        if story.phase != "scene":
            ctx.warn("No scene is open, so this encounter belongs to none.")
        if story.in_encounter:
            yield EncounterEnded()
        yield EncounterStarted(story.encounter + 1, self.title)


class EndEncounter(Command, frozen=True, tag="core.encounter-end"):
    """End the encounter."""

    usage = "encounter end"
    example = "encounter end"

    @classmethod
    def offered(cls, state: State) -> bool:
        return state.story.in_encounter

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if not self.offered(ctx.state):
            raise Refusal(
                "core.no-encounter", "No encounter is open. To begin one: encounter start"
            )
        yield EncounterEnded()
