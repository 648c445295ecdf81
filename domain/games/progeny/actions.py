"""Actions: taking one in a scene, and the capacity that each belongs to."""

from collections.abc import Iterable, Iterator

from ...core.commands import Command, DecisionContext
from ...core.events import Event, Tally
from ...core.field_types import Who
from ...core.names import sentence, slug
from ...core.state import Names, State
from .rules import OUTCOMES, Outcome
from .spotlight import move_spotlight
from .state import DM, GAME
from .terms import ACTION, CAPACITY, WhichAction
from .tokens import gain_token

_FARES = {"crit-fail": "fails badly", "fail": "fails", "success": "succeeds", "crit": "excels"}


class ActionTaken(Event, frozen=True, tag="progeny.action-taken"):
    who: Who
    action: str
    outcome: Outcome

    outward = True

    def narrate(self, names: Names) -> str:
        action = ACTION.title(names, self.action)
        return f"{names(self.who)} rolls {action}: {OUTCOMES[self.outcome]}."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} {_FARES[self.outcome]} at {ACTION.title(names, self.action)}."

    def tally(self) -> Iterable[Tally]:
        return [Tally("Outcomes", self.who, OUTCOMES[self.outcome])]


class ActionPaired(Event, frozen=True, tag="progeny.action-paired"):
    action: str
    capacity: str

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        return state.with_rules(GAME.name, {f"actions.{self.action}.capacity": self.capacity})

    def narrate(self, names: Names) -> str:
        action, capacity = ACTION.title(names, self.action), CAPACITY.title(names, self.capacity)
        return sentence(f"From now on, {action} belongs to {capacity}")


def check_pairing(ctx: DecisionContext, action: str, capacity: str) -> None:
    paired = GAME.rules(ctx.state).capacity_of(action)
    if paired not in ("", capacity):
        ctx.refuse(
            "progeny.pairing",
            f"An action belongs to one capacity, and {ACTION.title(ctx.state, action)} belongs "
            f"to {CAPACITY.title(ctx.state, paired)}, not {CAPACITY.title(ctx.state, capacity)}.",
            ours=True,
            setting=f"progeny.actions.{action}.capacity",
        )


def pair(ctx: DecisionContext, action: str, capacity: str) -> Iterator[Event]:
    """The first use of an action with a capacity pairs them. Later uses must agree."""
    check_pairing(ctx, action, capacity)
    if not GAME.rules(ctx.state).capacity_of(action):
        yield ActionPaired(action, capacity)


class Act(Command, frozen=True, tag="progeny.act"):
    """Record an action roll. The character takes the spotlight, and a failure passes it to the DM.

    A critical failure also gives the DM an Interruption Token.
    """

    usage = "act WHO ACTION OUTCOME"
    example = "act tull clash crit-fail"
    by_players = True

    who: Who
    action: WhichAction
    outcome: Outcome

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        GAME.sheet(ctx.state, self.who)
        ACTION.check(ctx.state, self.action)
        rules = GAME.rules(ctx.state)
        if ctx.state.story.phase == "intermission":
            ctx.warn("This is an intermission: a cutscene's roll is recorded with `cutscene`.")
        yield ActionTaken(self.who, self.action, self.outcome)
        if rules.act.takes_spotlight and GAME.table(ctx.state).spotlight != self.who:
            yield from move_spotlight(ctx, self.who)
        passes = rules.act.failure_passes_spotlight and self.outcome in ("fail", "crit-fail")
        if passes and GAME.table(ctx.state).spotlight != DM:
            yield from move_spotlight(ctx, None)
        if self.outcome == "crit-fail" and rules.act.crit_fail_token:
            yield gain_token(ctx)
        if self.outcome in ("crit", "crit-fail"):
            who = slug(ctx.state.character(self.who).name)
            ctx.warn(f"A critical adjusts a capacity. To record it: capacity {who} CAPACITY AMOUNT")
