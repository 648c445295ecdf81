"""Falling."""

from collections.abc import Iterator
from typing import Literal

from ...core.commands import DecisionContext
from ...core.errors import BadInput
from ...core.events import Event
from ...core.field_types import Who
from ...core.state import Names
from .harm import suffer
from .pools import Rolled, Rolling
from .rules import Drop, Plunge
from .skills import Skill, choose_skill
from .state import GAME, Check, total_soak
from .unspent import use_advantages

Band = Literal["short", "medium", "long", "extreme"]


class Fell(Event, frozen=True, tag="genesys.fell"):
    """`damage` and `strain` are after any check. A long or extreme fall has no damage to soak."""

    who: Who
    band: Band
    strain: int
    damage: int | None = None
    soak: int = 0

    deed = "{who} falls from {band} range."

    def narrate(self, names: Names) -> str:
        harm = "wounds past the threshold"
        if self.damage is not None:
            harm = f"{self.damage} damage, less soak {self.soak},"
        return f"{names(self.who)} falls from {self.band} range: {harm} and {self.strain} strain."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} takes a {self.band} fall."


class Fall(Rolling, frozen=True, tag="genesys.fall"):
    """Fall from short, medium, long or extreme range.

    With `skill` or `result`, an Average check of Athletics or Coordination breaks the fall:
    one damage less for each success, and one strain less for each advantage.
    """

    usage = "fall WHO BAND"
    example = "fall wren short result=1s+2a"

    who: Who
    band: Band
    skill: Skill = ""

    def resolve(self, ctx: DecisionContext) -> Iterator[Event]:
        sheet, rules = GAME.sheet(ctx.state, self.who), GAME.rules(ctx.state)
        check, events = self._break_fall(ctx)
        height: Drop | Plunge = getattr(rules.fall, self.band)
        share = 2 if rules.fall.halved and isinstance(height, Drop) else 1
        strain = max(0, height.strain // share - max(0, check.advantage))
        if isinstance(height, Drop):
            damage = max(0, height.damage // share - max(0, check.success))
            soak = total_soak(ctx.state.character(self.who), rules)
            yield Fell(self.who, self.band, strain, damage, soak)
            wounds, critical = max(0, damage - soak), None
        else:
            yield Fell(self.who, self.band, strain)
            wounds, critical = sheet.threshold + 1, height.critical
        yield from events
        yield from use_advantages(ctx, self.who, height.strain // share - strain)
        yield from suffer(ctx, self.who, wounds, strain, critical)

    def _break_fall(self, ctx: DecisionContext) -> Rolled:
        if self.skill or self.result:
            sheet, rules = GAME.sheet(ctx.state, self.who), GAME.rules(ctx.state).fall
            skill = choose_skill(ctx, sheet, self.skill, rules.skills, "fall")
            return self.roll(ctx, self.who, skill, rules.difficulty)
        changes = (self.boost, self.setback, self.upgrade, self.upgrade_difficulty)
        if any(changes) or self.force or self.pool or (self.with_, self.assist) != (None, None):
            raise BadInput("A fall has a check only with skill= or result=. Add one of those.")
        return Rolled(Check(""), [])
