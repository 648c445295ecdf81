"""Plans: scenes that the GM has prepared. All of a plan is secret."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext
from ..core.errors import Refusal
from ..core.events import Event
from ..core.field_types import Named, NewName, Scope, Who
from ..core.ids import PlanId
from ..core.names import sentence, slug
from ..core.state import Names, Plan, State
from .locations import Location


def _plans(scope: Scope) -> dict[int, str]:
    return {number: plan.name for number, plan in scope.state.plans.items()}


WhichPlan = Annotated[PlanId, Named("plan", _plans, any_word=True)]


def find_plan(state: State, number: int) -> Plan:
    if number not in state.plans:
        raise Refusal("core.no-plan", f"The plan added by #{number} is not there at this point.")
    return state.plans[number]


def _without(state: State, number: int) -> State:
    return replace(state, plans={key: it for key, it in state.plans.items() if key != number})


class PlanAdded(Event, frozen=True, tag="core.plan-added"):
    plan: PlanId
    name: str
    goal: str = ""
    location: str = ""
    cast: tuple[Who, ...] = ()
    prep: str = ""

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        plan = Plan(self.name, self.goal, self.location, self.cast, self.prep)
        return replace(state, plans={**state.plans, self.plan: plan})

    def narrate(self, names: Names) -> str:
        return sentence(f"A scene is prepared: {self.name}")


class PlanStarted(Event, frozen=True, tag="core.plan-started"):
    plan: PlanId
    prep: str = ""

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        return _without(state, self.plan)

    def narrate(self, names: Names) -> str:
        prep = " ".join(self.prep.split())
        return sentence(f"The GM's prep: {prep}") if prep else "The GM had prepared this scene."


class PlanRemoved(Event, frozen=True, tag="core.plan-removed"):
    plan: PlanId
    name: str

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        return _without(state, self.plan)

    def narrate(self, names: Names) -> str:
        return f"The plan {self.name} is put away."


class AddPlan(Command, frozen=True, tag="core.plan-add"):
    """Prepare a scene in secret, with your notes after --. `scene start plan=NAME` plays it."""

    usage = "plan add NAME"
    example = 'plan add Ambush goal="Hold the bridge" cast=goblin -- They come at dusk.'

    name: NewName
    goal: str = ""
    location: Location = ""
    cast: tuple[Who, ...] = ()

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        for plan in ctx.state.plans.values():
            if slug(plan.name) == slug(self.name):
                raise Refusal(
                    "core.name-taken",
                    f"There is already a plan called {plan.name}. "
                    f"Choose another name, or first: plan remove {slug(plan.name)}",
                )
        cast = tuple(dict.fromkeys(self.cast))
        yield PlanAdded(
            ctx.number, self.name, self.goal, self.location, cast, self.story, secret=True
        )


class RemovePlan(Command, frozen=True, tag="core.plan-remove"):
    """Drop a prepared scene that will not be played."""

    usage = "plan remove PLAN"
    example = "plan remove ambush"

    plan: WhichPlan

    @classmethod
    def offered(cls, state: State) -> bool:
        return bool(state.plans)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield PlanRemoved(self.plan, find_plan(ctx.state, self.plan).name, secret=True)
