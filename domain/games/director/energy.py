"""What an action costs in Energy or Social Energy. Players see the cost and never its parts."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated

from ...core.commands import DecisionContext, at_least
from ...core.errors import BadInput
from ...core.events import Event
from ...core.field_types import ParsedText, Who
from ...core.state import Names, State
from .amounts import exact, not_negative, shown, stored, worth
from .levels import level_factor, rounded
from .pools import FellShort, warn_if_missing, with_pool
from .state import GAME, POOLS, PoolName, Ruling, tiered


class EnergySpent(Event, frozen=True, tag="director.energy-spent"):
    who: Who
    pool: PoolName
    cost: int
    value: int

    deed = "{who} makes an effort."
    recap_as = "hurts"

    def evolve(self, state: State) -> State:
        return with_pool(state, self.who, self.pool, self.value)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s effort costs {self.cost or 'no'} {POOLS[self.pool]}."

    def recap(self, names: Names) -> str:
        if not self.cost:
            return f"{names(self.who)} manages with ease."
        return f"{names(self.who)} spends {self.cost} {POOLS[self.pool]}."


class CostReckoned(Event, frozen=True, tag="director.cost-reckoned"):
    """The Director's arithmetic. It is always secret, which also hides the command."""

    exertion: str
    resistance: str
    concession: str
    consequence: str
    size_factor: str
    level_factor: str
    cost: str  # before rounding

    recap_as = "aside"

    def narrate(self, names: Names) -> str:
        def number(text: str) -> str:
            return shown(Fraction(text))

        effort = f"exertion {number(self.exertion)} + resistance {number(self.resistance)}"
        if self.concession != "0":
            effort += f" - concession {number(self.concession)}"
        if self.consequence != "0":
            effort += f" + consequence {number(self.consequence)}"
        factors = f"{number(self.size_factor)} for Size x {number(self.level_factor)} for the scene"
        return f"Hidden from players: ({effort}) x {factors} = {number(self.cost)}."


class Exert(Ruling, frozen=True, tag="director.exert"):
    """Pay for an action, whatever the roll. Players see only the cost.

    It is (exertion + resistance) x (Size / 1.5) x (Scene Level + 3) / 4, unless `cost` replaces
    it. Both are numbers or tiers: minor, moderate, major, extreme. A `concession` lowers their
    sum and a `consequence` raises it. `small` inverts the size factor; `social` spends Social
    Energy.
    """

    usage = "exert WHO"
    example = "exert tamsin exertion=moderate resistance=2"

    exertion: Annotated[str, tiered("exertion tier", lambda rules: rules.exertion)] = ""
    resistance: Annotated[str, tiered("resistance tier", lambda rules: rules.resistance)] = ""
    concession: Annotated[str, ParsedText(stored)] = ""
    consequence: Annotated[str, ParsedText(stored)] = ""
    cost: int | None = None
    social: bool = False
    small: bool = False

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        name: PoolName = "social-energy" if self.social else "energy"
        pool = GAME.sheet(ctx.state, self.who).pool(name)
        reckoning = self._reckoning(ctx.state)
        if self.cost is not None:
            at_least(0, cost := self.cost, "A cost")
        elif reckoning:
            cost = rounded(Fraction(reckoning.cost), GAME.rules(ctx.state))
        else:
            raise BadInput("Give exertion= and resistance=, or the whole cost=.")
        warn_if_missing(ctx, self.who, name)
        yield EnergySpent(self.who, name, cost, max(0, pool.value - cost))
        if cost > pool.value:
            yield FellShort(self.who, name, cost - pool.value)
        if reckoning:
            yield reckoning

    def _reckoning(self, state: State) -> CostReckoned | None:
        if not (self.exertion or self.resistance):
            if self.concession or self.consequence or self.small:
                raise BadInput(
                    "concession=, consequence= and small adjust exertion= and resistance=. "
                    "Give those too, or only the whole cost=."
                )
            return None
        rules = GAME.rules(state)
        exertion = worth(self.exertion or "0", rules.exertion, "Exertion")
        resistance = worth(self.resistance or "0", rules.resistance, "Resistance")
        concession = min(
            not_negative(self.concession or "0", "A concession"), exertion + resistance
        )
        consequence = not_negative(self.consequence or "0", "A consequence")
        size = Fraction(GAME.sheet(state, self.who).size) / exact(rules.standard_size)
        if self.small:
            size = 1 / size
        level = level_factor(state)
        cost = (exertion + resistance - concession + consequence) * size * level
        numbers = (exertion, resistance, concession, consequence, size, level, cost)
        return CostReckoned(*map(str, numbers), secret=True)
