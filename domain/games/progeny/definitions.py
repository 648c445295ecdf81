"""A table's own cutscenes, handlings, actions and capacities. Each becomes part of its rules."""

from collections.abc import Iterator

from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_types import NewName
from ...core.names import counted, listed, sentence, slug
from ...core.records import RuleValue
from ...core.rule_data import check
from ...core.ruleset import ruleset_of
from ...core.state import Names, State
from .actions import check_pairing
from .state import GAME
from .terms import ACTION, CAPACITY, CUTSCENE, HANDLING, Term, WhichAction, WhichCapacity


class _Defined(Event, frozen=True):
    key: str
    name: str

    def written(self, state: State, section: str, parts: dict[str, RuleValue]) -> State:
        parts = {"name": self.name, **parts}
        data = {f"{section}.{self.key}.{part}": value for part, value in parts.items()}
        return state.with_rules(GAME.name, data)


class CutsceneDefined(_Defined, frozen=True, tag="progeny.cutscene-defined"):
    cost: int
    fail: str
    success: str
    crit: str
    crit_fail: str = ""

    def evolve(self, state: State) -> State:
        results = {
            "crit-fail": self.crit_fail,
            "fail": self.fail,
            "success": self.success,
            "crit": self.crit,
        }
        return self.written(state, "custom-cutscenes", {"cost": self.cost, **results})

    def narrate(self, names: Names) -> str:
        return f"The cutscene {self.name} is on offer, for {counted(self.cost, 'segment')}."


class HandlingDefined(_Defined, frozen=True, tag="progeny.handling-defined"):
    actions: tuple[str, ...]

    def evolve(self, state: State) -> State:
        return self.written(state, "handlings", {"actions": self.actions})

    def narrate(self, names: Names) -> str:
        actions = listed(ACTION.title(names, action) for action in self.actions)
        return sentence(f"{self.name} is a handling that uses {actions}")


class ActionDefined(_Defined, frozen=True, tag="progeny.action-defined"):
    capacity: str = ""

    def evolve(self, state: State) -> State:
        return self.written(state, "actions", {"capacity": self.capacity} if self.capacity else {})

    def narrate(self, names: Names) -> str:
        of = f" of {CAPACITY.title(names, self.capacity)}" if self.capacity else ""
        return sentence(f"{self.name} is an action{of}")


class CapacityDefined(_Defined, frozen=True, tag="progeny.capacity-defined"):
    condition: str = ""

    def evolve(self, state: State) -> State:
        condition = {"condition": self.condition} if self.condition else {}
        return self.written(state, "capacities", {**condition})

    def narrate(self, names: Names) -> str:
        brings = f", whose minimum leaves a character {self.condition}" if self.condition else ""
        return sentence(f"{self.name} is a capacity{brings}")


class _Define(Command, frozen=True):
    name: NewName

    def identify(self, ctx: DecisionContext, term: Term) -> tuple[str, str]:
        """The key and the name: those of the member that is being defined again, if any."""
        for key, name in term.titles(ctx.state).items():
            if slug(self.name) in (key, slug(name)):
                return key, name
        return slug(self.name), self.name

    def definition(self, ctx: DecisionContext) -> Event:
        raise NotImplementedError

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        event = self.definition(ctx)
        check(ruleset_of(ctx.state, GAME.name), event.evolve(ctx.state).rules[GAME.name])
        yield event


class DefineCutscene(_Define, frozen=True, tag="progeny.define-cutscene"):
    """Make a cutscene of the table's own, costing 2 to 4 segments, with a result for each outcome.

    Defining a name again replaces it from here on.
    """

    usage = "define cutscene NAME"
    example = (
        'define cutscene "Scout the quay" cost=2 fail="Seen by a patrol" success="Finds the door" '
        'crit="Finds a tunnel"'
    )

    cost: int
    fail: str
    success: str
    crit: str
    crit_fail: str = ""

    def definition(self, ctx: DecisionContext) -> Event:
        rules = GAME.rules(ctx.state)
        least, most = rules.custom_cost.min, rules.custom_cost.max
        if not least <= self.cost <= most:
            ctx.refuse(
                "progeny.custom-cost",
                f"A custom cutscene costs {least} to {most} segments, not {self.cost}.",
                setting=f"progeny.custom-cost.{'min' if self.cost < least else 'max'}",
            )
        at_least(0, self.cost, "A cutscene's cost")
        key, name = self.identify(ctx, CUTSCENE)
        if key in rules.custom_cutscenes:
            ctx.warn(f"This replaces the earlier {name}.")
        return CutsceneDefined(
            key, name, self.cost, self.fail, self.success, self.crit, self.crit_fail
        )


class DefineHandling(_Define, frozen=True, tag="progeny.define-handling"):
    """Add a weapon handling, with the actions that it uses."""

    usage = "define handling NAME"
    example = "define handling Finesse actions=maneuver,seduce"

    actions: tuple[WhichAction, ...]

    def definition(self, ctx: DecisionContext) -> Event:
        ACTION.check(ctx.state, *self.actions)
        key, name = self.identify(ctx, HANDLING)
        if key in GAME.rules(ctx.state).handlings:
            ctx.warn(f"This replaces the earlier {name}.")
        return HandlingDefined(key, name, tuple(dict.fromkeys(self.actions)))


class DefineAction(_Define, frozen=True, tag="progeny.define-action"):
    """Add an action, or pair a known one with its capacity."""

    usage = "define action NAME"
    example = "define action Study capacity=wit"

    capacity: WhichCapacity = ""

    def definition(self, ctx: DecisionContext) -> Event:
        CAPACITY.check(ctx.state, self.capacity)
        key, name = self.identify(ctx, ACTION)
        if key in GAME.rules(ctx.state).actions:
            if not self.capacity:
                raise _known(name, "an action. To pair it, add capacity=")
            check_pairing(ctx, key, self.capacity)
        return ActionDefined(key, name, self.capacity)


class DefineCapacity(_Define, frozen=True, tag="progeny.define-capacity"):
    """Add a capacity, or name the condition that a known one brings at its minimum."""

    usage = "define capacity NAME"
    example = "define capacity Vigor condition=Exhausted"

    condition: NewName = ""

    def definition(self, ctx: DecisionContext) -> Event:
        key, name = self.identify(ctx, CAPACITY)
        if key in GAME.rules(ctx.state).capacities and not self.condition:
            raise _known(name, "a capacity. To name its condition, add condition=")
        return CapacityDefined(key, name, self.condition)


def _known(name: str, what: str) -> Refusal:
    return Refusal("core.name-taken", f"{name} is already {what}.")
