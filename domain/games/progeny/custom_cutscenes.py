"""A table's own cutscenes: those that it has defined, and those made up on the spot."""

from collections.abc import Iterable, Iterator

from ...core.commands import DecisionContext, at_least
from ...core.errors import BadInput
from ...core.events import Event, Tally
from ...core.field_types import Who
from ...core.names import match, matches
from ...core.state import Names, State
from .cutscenes import Cutscene, CutscenePlayed, cutscene_title
from .intermissions import in_intermission
from .rules import OUTCOMES, Outcome, Rules
from .secret_results import ResultDisclosed, unrolled
from .state import GAME
from .terms import ACTION, CUTSCENE, WhichCutscene


def check_cost(ctx: DecisionContext, cost: int) -> None:
    allowed = GAME.rules(ctx.state).custom_cost
    if not allowed.min <= cost <= allowed.max:
        ctx.refuse(
            "progeny.custom-cost",
            f"A custom cutscene costs {allowed.min} to {allowed.max} segments, not {cost}.",
            setting=f"progeny.custom-cost.{'min' if cost < allowed.min else 'max'}",
        )
    at_least(0, cost, "A cutscene's cost")


class PlayCustom(Cutscene, frozen=True, tag="progeny.cutscene-custom"):
    """Play one of the table's own cutscenes. `define cutscene` makes one."""

    usage = "cutscene WHO CUTSCENE OUTCOME"
    example = 'cutscene oke "Scout the quay" success'

    cutscene: WhichCutscene

    def played(self, ctx: DecisionContext) -> Event:
        CUTSCENE.check(ctx.state, self.cutscene)
        known = GAME.rules(ctx.state).custom_cutscenes[self.cutscene].at(self.outcome)
        result = unrolled(ctx.state, self.cutscene).get(self.outcome, known)
        return CutscenePlayed(self.who, self.cutscene, self.outcome, self.action, result)

    def price(self, rules: Rules) -> tuple[str, int]:
        return cutscene_title(rules, self.cutscene), rules.costs()[self.cutscene]

    def reward(self, ctx: DecisionContext, rules: Rules) -> Iterator[Event]:
        results = unrolled(ctx.state, self.cutscene)
        # Players do not see a secret character's roll, so its result stays hidden.
        if self.outcome in results and not ctx.state.character(self.who).secret:
            yield ResultDisclosed(self.cutscene, self.outcome, results[self.outcome])


class CutsceneImprovised(Event, frozen=True, tag="progeny.cutscene-improvised"):
    who: Who
    outcome: Outcome
    action: str = ""

    outward = True

    def narrate(self, names: Names) -> str:
        action = f"{ACTION.title(names, self.action)}, " if self.action else ""
        return f"{names(self.who)} improvises a cutscene ({action}{OUTCOMES[self.outcome]})."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} has a moment of their own ({OUTCOMES[self.outcome]})."

    def tally(self) -> Iterable[Tally]:
        return [Tally("Outcomes", self.who, OUTCOMES[self.outcome])]


class Improvise(Cutscene, frozen=True, tag="progeny.cutscene-improvise"):
    """Play a cutscene that has no definition. Give its `cost`, 2 to 4, and say what happened."""

    usage = "cutscene WHO improvise OUTCOME"
    example = "cutscene wren improvise success cost=2 -- She wins the ferryman's trust at dice."

    # Not required: without it, the word may name a custom cutscene, and that meaning came first.
    cost: int | None = None

    @classmethod
    def offered(cls, state: State) -> bool:
        held = (sheet.segments or 0 for _, sheet in GAME.sheets(state))
        return in_intermission(state) and max(held, default=0) >= GAME.rules(state).custom_cost.min

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if self.cost is None and matches("improvise", names := CUTSCENE.titles(ctx.state)):
            key = match("improvise", names, CUTSCENE.noun)
            return PlayCustom(self.who, self.outcome, key, action=self.action).decide(ctx)
        if self.cost is None or not self.story:
            raise BadInput(
                "An improvised cutscene needs its cost and what happened: "
                "cutscene WHO improvise OUTCOME cost=N -- WHAT HAPPENED"
            )
        check_cost(ctx, self.cost)
        return super().decide(ctx)

    def played(self, ctx: DecisionContext) -> Event:
        return CutsceneImprovised(self.who, self.outcome, self.action)

    def price(self, rules: Rules) -> tuple[str, int]:
        return "Improvising", self.cost or 0
