"""Breakthroughs: once a scene, in the spotlight, a talent or a capacity increase."""

from collections.abc import Iterator
from typing import ClassVar

from ...core.commands import Command, DecisionContext
from ...core.errors import BadInput
from ...core.events import Event
from ...core.field_types import Who
from ...core.names import counted, suggestion
from ...core.state import Names, State
from .actions import pair
from .capacities import with_capacity
from .cycle import advance_cycle, current_cycle
from .favor import favor_with
from .prerequisites import TalentInReach, defined, whole_name
from .spotlight import holder_name
from .state import GAME, Sheet, Source
from .talents import check_weapon, learn
from .terms import (
    ACTION,
    CAPACITY,
    HANDLING,
    TALENT,
    Domain,
    God,
    WhichAction,
    WhichCapacity,
    WhichHandling,
    proper,
)

_WHERE_FROM = (
    "Say where the talent comes from, with one of domain=, handling=, god=. A standard "
    "talent has its own word after the character: life-line, floor or expertise."
)


class BreakthroughClaimed(Event, frozen=True, tag="progeny.breakthrough-claimed"):
    who: Who
    claims: int = 1  # in this scene

    deed = "{who} has a breakthrough."

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, claimed_in=state.story.scene, claims=self.claims)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} has a breakthrough."


class CapacityIncreased(Event, frozen=True, tag="progeny.capacity-increased"):
    who: Who
    capacity: str
    max: int
    score: int | None = None  # if it rose too

    highlight = True

    def evolve(self, state: State) -> State:
        risen = {} if self.score is None else {"score": self.score}
        return with_capacity(state, self.who, self.capacity, max=self.max, **risen)

    def narrate(self, names: Names) -> str:
        capacity = CAPACITY.title(names, self.capacity)
        return f"{names(self.who)}'s maximum {capacity} rises to {self.max}."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} raises {CAPACITY.title(names, self.capacity)} to {self.max}."

    def growth(self, names: Names) -> str:
        return f"{CAPACITY.title(names, self.capacity)} {self.max}"


class ActionImproved(Event, frozen=True, tag="progeny.action-improved"):
    who: Who
    action: str
    rating: int

    def evolve(self, state: State) -> State:
        actions = GAME.sheet(state, self.who).actions
        return GAME.with_sheet(state, self.who, actions={**actions, self.action: self.rating})

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s {ACTION.title(names, self.action)} rises to {self.rating}."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} raises {ACTION.title(names, self.action)} to {self.rating}."

    def growth(self, names: Names) -> str:
        return f"{ACTION.title(names, self.action)} {self.rating}"


def claims_this_scene(state: State, sheet: Sheet) -> int:
    here = state.story.phase == "scene" and sheet.claimed_in == state.story.scene
    return sheet.claims if here else 0


def may_break_through(state: State, sheet: Sheet) -> bool:
    """Whether the open scene still has a breakthrough for this character."""
    most = GAME.rules(state).breakthrough.per_scene
    return state.story.phase == "scene" and claims_this_scene(state, sheet) < most


class Breakthrough(Command, frozen=True):
    by_players = True
    is_talent: ClassVar[bool] = True

    who: Who

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(may_break_through(state, sheet) for _, sheet in GAME.sheets(state))

    def grow(self, ctx: DecisionContext, sheet: Sheet) -> Iterator[Event]:
        """What this choice gives, within its own limit."""
        raise NotImplementedError

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        sheet = GAME.sheet(ctx.state, self.who)
        self._check_moment(ctx, sheet)
        self._check_cycle(ctx, sheet)
        yield BreakthroughClaimed(self.who, claims_this_scene(ctx.state, sheet) + 1)
        yield from self.grow(ctx, sheet)
        yield from advance_cycle(ctx, self.who, talent=self.is_talent)
        if not self.story:
            ctx.warn("What brought it on? A breakthrough takes a line of fiction after --.")

    def _check_moment(self, ctx: DecisionContext, sheet: Sheet) -> None:
        state, name = ctx.state, ctx.state.character(self.who).name
        rule = GAME.rules(state).breakthrough
        if state.story.phase != "scene":
            ctx.refuse(
                "progeny.scene-only",
                "A breakthrough happens in a scene, and none is open. To begin one: scene start",
            )
        elif not may_break_through(state, sheet):
            ctx.refuse(
                "progeny.once-per-scene",
                f"A character has {counted(rule.per_scene, 'breakthrough')} a scene, and {name} "
                f"has none left in scene {state.story.scene}. The next scene brings another.",
            )
        if rule.needs_spotlight and GAME.table(state).spotlight not in (None, self.who):
            ctx.refuse(
                "progeny.spotlight",
                f"A breakthrough needs the spotlight, and {holder_name(state)} has it. "
                f"Give it to {name} first, with `spotlight`.",
                setting="progeny.breakthrough.needs-spotlight",
            )

    def _check_cycle(self, ctx: DecisionContext, sheet: Sheet) -> None:
        rules, name = GAME.rules(ctx.state), ctx.state.character(self.who).name
        cycle, size = current_cycle(sheet, rules), rules.cycle
        if cycle.talents >= size.talents if self.is_talent else cycle.capacity >= size.capacity:
            left = (
                counted(size.capacity - cycle.capacity, "capacity increase")
                if self.is_talent
                else counted(size.talents - cycle.talents, "talent")
            )
            ctx.refuse(
                "progeny.cycle",
                f"A cycle is {counted(size.talents, 'talent')} and "
                f"{counted(size.capacity, 'capacity increase')}. "
                f"All that {name} has left in this one is {left}.",
            )


class NewTalent(Breakthrough, frozen=True, tag="progeny.breakthrough-talent"):
    """Learn a talent. One that `define talent` made needs only its name.

    Any other is of a `domain`, of a weapon's `handling`, or from a `god` who asks for `favor`.
    """

    usage = "breakthrough WHO talent NAME"
    example = 'breakthrough izzo talent "Shard Step" domain=glass -- He steps through the pane.'

    name: TalentInReach
    domain: Domain = ""
    handling: WhichHandling = ""
    god: God = ""
    favor: int = 0

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if sum(map(bool, (self.domain, self.handling, self.god))) > 1:
            raise BadInput(_WHERE_FROM)
        talent = defined(GAME.rules(ctx.state), self._whole_name(ctx))
        if self.favor and not (self.god or (talent and talent.source.god)):
            raise BadInput("favor= is what a boon needs, so it goes with god=.")
        return super().decide(ctx)

    def _whole_name(self, ctx: DecisionContext) -> str:
        """With no source, the name can only be a defined talent's, or the start of one."""
        if self.domain or self.handling or self.god:
            return self.name
        rules, names = GAME.rules(ctx.state), TALENT.titles(ctx.state)
        if defined(rules, whole := whole_name(rules, self.name, [Source()])):
            return whole
        if ctx.recorded:
            TALENT.check(ctx.state, self.name)
        hint = suggestion(self.name, names.values())
        missing = f'There is no defined talent "{self.name}".{hint} ' if names else ""
        raise BadInput(missing + _WHERE_FROM)

    def grow(self, ctx: DecisionContext, sheet: Sheet) -> Iterator[Event]:
        HANDLING.check(ctx.state, self.handling)
        name = self._whole_name(ctx)
        if not defined(GAME.rules(ctx.state), name):
            check_weapon(ctx, self.who, self.handling)
        god = self.god and favor_with(sheet, self.god).god
        source = Source(proper(self.domain), self.handling, god)
        yield learn(ctx, self.who, name, source, self.favor)


class IncreaseCapacity(Breakthrough, frozen=True, tag="progeny.breakthrough-capacity"):
    """Raise a capacity's maximum by 1. A primary capacity may raise one of its actions too."""

    usage = "breakthrough WHO capacity CAPACITY"
    example = "breakthrough izzo capacity vigor action=maneuver -- He outruns the falling mast."
    is_talent = False

    capacity: WhichCapacity
    action: WhichAction = ""

    def grow(self, ctx: DecisionContext, sheet: Sheet) -> Iterator[Event]:
        CAPACITY.check(ctx.state, self.capacity)
        ACTION.check(ctx.state, self.action)
        rules, was = GAME.rules(ctx.state), sheet.capacity(self.capacity)
        rises = rules.breakthrough.increase_raises_score and was.score <= was.max
        yield CapacityIncreased(
            self.who, self.capacity, was.max + 1, was.score + 1 if rises else None
        )
        if not self.action:
            return
        if rules.capacities[self.capacity].primary:
            yield from pair(ctx, self.action, self.capacity)
        else:
            ctx.refuse(
                "progeny.not-primary",
                f"Only a primary capacity raises an action, and "
                f"{CAPACITY.title(ctx.state, self.capacity)} is not one. Leave out action=.",
            )
        yield ActionImproved(self.who, self.action, sheet.actions.get(self.action, 0) + 1)
