"""Intermissions: capacities return, and each player has the whole clock to spend.

A player's segments are kept on the sheet of each of their characters, and move together.
"""

from collections.abc import Iterable, Iterator

from ...common.scenes import end_scene
from ...common.time import move_date
from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import Refusal
from ...core.events import Event, Tally
from ...core.field_types import Who
from ...core.ids import age
from ...core.names import counted, listed, sentence
from ...core.state import Names, State
from ...core.subjects import Character
from .capacities import with_capacity
from .state import GAME
from .terms import CAPACITY

PHASE = "intermission"


class IntermissionStarted(Event, frozen=True, tag="progeny.intermission-started"):
    lines: int
    segments: int
    length: str = ""

    def evolve(self, state: State) -> State:
        return GAME.with_table(state.with_story(phase=PHASE), clock=self.segments)

    def narrate(self, names: Names) -> str:
        size = f"{counted(self.lines, 'line')} ({counted(self.segments, 'segment')})"
        return sentence(f"An intermission begins: {', '.join(filter(None, (size, self.length)))}")

    def recap(self, names: Names) -> str:
        return sentence(f"Time passes: {self.length}") if self.length else ""


class IntermissionEnded(Event, frozen=True, tag="progeny.intermission-ended"):
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        for holder in _holders(state):
            state = GAME.with_sheet(state, holder.id, segments=None)
        return GAME.with_table(state.with_story(phase="between"), clock=0)

    def narrate(self, names: Names) -> str:
        return "The intermission ends."


class CapacityRestored(Event, frozen=True, tag="progeny.capacity-restored"):
    who: Who
    capacity: str
    score: int

    quiet = True

    def evolve(self, state: State) -> State:
        return with_capacity(state, self.who, self.capacity, score=self.score)

    def narrate(self, names: Names) -> str:
        capacity = CAPACITY.title(names, self.capacity)
        return f"{names(self.who)}'s {capacity} returns to {self.score}."


class SegmentsAllotted(Event, frozen=True, tag="progeny.segments-allotted"):
    who: Who
    segments: int | None

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, segments=self.segments)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} has {counted(self.segments or 'no', 'segment')} to spend."


class SegmentsSpent(Event, frozen=True, tag="progeny.segments-spent"):
    who: Who
    on: str
    amount: int
    segments: int

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, segments=self.segments)

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} spends {counted(self.amount, 'segment')} on {self.on}")

    def tally(self) -> Iterable[Tally]:
        return [Tally("Segments spent", self.who, self.on, self.amount)]


def in_intermission(state: State) -> bool:
    return state.story.phase == PHASE


def _allotment(state: State, character: Character) -> str | int | None:
    """What the characters who share segments have in common."""
    by_player = GAME.rules(state).intermission.allotment == "player"
    return character.seat if by_player or character.npc else character.id


def _holders(state: State) -> list[Character]:
    """The characters with an allotment, even if they have since retired."""
    cast = (each for each in state.subjects.values() if each.game == GAME.name)
    holders = (each for each in cast if each.sheet.segments is not None)
    return sorted(holders, key=lambda each: age(each.id))


def _sharers(state: State, who: int) -> list[Character]:
    """The others on a character's allotment."""
    allotment = _allotment(state, state.character(who))
    others = (other for other in _holders(state) if other.id != who)
    return [other for other in others if _allotment(state, other) == allotment]


def share_segments(ctx: DecisionContext, who: int) -> Iterator[Event]:
    """Bring a player's other characters into step with this one."""
    segments = GAME.sheet(ctx.state, who).segments
    for other in _sharers(ctx.state, who):
        if other.sheet.segments != segments:
            yield SegmentsAllotted(other.id, segments)


def join_intermission(ctx: DecisionContext, who: int) -> Iterator[Event]:
    """Give a character who arrives or changes hands what their player has left."""
    state = ctx.state
    if not in_intermission(state):
        return
    character, held = state.character(who), GAME.sheet(state, who).segments
    if character.npc or (character.retired and held is None):
        segments = None
    else:
        own = GAME.table(state).clock if held is None else held
        segments = min((other.sheet.segments for other in _sharers(state, who)), default=own)
    if segments != held:
        yield SegmentsAllotted(who, segments)


def unspent(state: State) -> str:
    """`Mara 2, Izzo and Oke 6`, for the allotments that have any segments left."""
    groups: dict[str | int | None, list[Character]] = {}
    for character, sheet in GAME.sheets(state):
        if sheet.segments:
            groups.setdefault(_allotment(state, character), []).append(character)
    return ", ".join(
        f"{listed(each.name for each in group)} {group[0].sheet.segments}"
        for group in groups.values()
    )


def end_intermission(ctx: DecisionContext) -> Iterator[Event]:
    if in_intermission(ctx.state):
        if left := unspent(ctx.state):
            ctx.warn(f"Unspent segments lapse: {left}.")
        yield IntermissionEnded()


class StartIntermission(Command, frozen=True, tag="progeny.intermission-start"):
    """Start an intermission of 1 to 6 lines, ending the scene or intermission that is open.

    Every capacity returns to its maximum, and each player has 2 segments a line for cutscenes.
    With a calendar, `days` moves the date on.
    """

    usage = "intermission start LINES"
    example = "intermission start 3"

    lines: int
    days: int | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        rule = GAME.rules(ctx.state).intermission
        if not 1 <= self.lines <= rule.max_lines:
            ctx.refuse(
                "progeny.clock-size",
                f"An intermission clock has 1 to {rule.max_lines} lines, not {self.lines}. "
                f"Each line is {counted(rule.segments_per_line, 'segment')}.",
            )
        at_least(1, self.lines, "The number of lines")
        yield from end_scene(ctx)
        yield from end_intermission(ctx)
        segments = self.lines * rule.segments_per_line
        length = rule.lengths[self.lines - 1] if self.lines <= len(rule.lengths) else ""
        yield IntermissionStarted(self.lines, segments, length)
        if self.days is not None:
            at_least(1, self.days, "The number of days")
            yield from move_date(ctx, f"+{self.days}")
        for character, sheet in GAME.sheets(ctx.state):
            for key, capacity in sheet.capacities.items():
                if capacity.score < capacity.max:
                    yield CapacityRestored(character.id, key, capacity.max)
            if not character.npc:
                yield SegmentsAllotted(character.id, segments)


class EndIntermission(Command, frozen=True, tag="progeny.intermission-end"):
    """End the intermission, as starting a scene also does. Unspent segments lapse."""

    usage = "intermission end"
    example = "intermission end"

    @classmethod
    def offered(cls, state: State) -> bool:
        return in_intermission(state)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if not in_intermission(ctx.state):
            raise Refusal(
                "progeny.no-intermission",
                "No intermission is open. To begin one: intermission start LINES",
            )
        return end_intermission(ctx)
