"""The DM's Interruption Tokens."""

from collections.abc import Iterator

from ...core.commands import Command, DecisionContext
from ...core.errors import Refusal
from ...core.events import Event
from ...core.state import Names, State
from .state import GAME


class TokenGained(Event, frozen=True, tag="progeny.token-gained"):
    tokens: int

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, tokens=self.tokens)

    def narrate(self, names: Names) -> str:
        return "The DM gains an Interruption Token."


class TokenSpent(Event, frozen=True, tag="progeny.token-spent"):
    tokens: int

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, tokens=self.tokens)

    def narrate(self, names: Names) -> str:
        return "The DM spends an Interruption Token."

    def recap(self, names: Names) -> str:
        return "The DM interrupts."


def gain_token(ctx: DecisionContext) -> TokenGained:
    return TokenGained(GAME.table(ctx.state).tokens + 1)


class GainToken(Command, frozen=True, tag="progeny.token-gain"):
    """Give the DM an Interruption Token. A critical failure does so by itself."""

    usage = "token gain"
    example = "token gain"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield gain_token(ctx)


class SpendToken(Command, frozen=True, tag="progeny.token-spend"):
    """Spend one of the DM's Interruption Tokens."""

    usage = "token spend"
    example = "token spend -- The gangway gives way."

    @classmethod
    def offered(cls, state: State) -> bool:
        return GAME.table(state).tokens > 0

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if not self.offered(ctx.state):
            raise Refusal(
                "progeny.no-token",
                "The DM has no Interruption Token. To record one that was missed: token gain",
            )
        yield TokenSpent(GAME.table(ctx.state).tokens - 1)
