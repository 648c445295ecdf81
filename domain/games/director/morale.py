"""Blows to Morale, which land only when the Risk roll is above the DC."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated

from ...core.commands import DecisionContext
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_types import ParsedText, Who
from ...core.state import Names, State
from .amounts import exact, stored, worth
from .levels import level_factor, rounded
from .pools import FellShort, panic_since, warn_if_missing, with_pool
from .rules import Rules
from .state import GAME, Ruling, tiered


class MoraleShaken(Event, frozen=True, tag="director.morale-shaken"):
    who: Who
    risk: int
    dc: int
    succeeded: bool
    loss: int
    value: int

    deed = "{who}'s Morale is tested."
    recap_as = "hurts"

    def evolve(self, state: State) -> State:
        return with_pool(state, self.who, "morale", self.value)

    def narrate(self, names: Names) -> str:
        return (
            f"{names(self.who)} {'succeeds' if self.succeeded else 'fails'} with Risk {self.risk} "
            f"against DC {self.dc}, and loses {self.loss or 'no'} Morale."
        )

    def recap(self, names: Names) -> str:
        verb = "holds firm" if self.succeeded else "is shaken"
        return f"{names(self.who)} {verb}{f', losing {self.loss} Morale' if self.loss else ''}."


class ShakeMorale(Ruling, frozen=True, tag="director.morale"):
    """Strike at Morale, when Risk is above the DC. At 0 the character panics.

    The loss is the step x (Scene Level + 3) / 4. A step is a number or minor, moderate, major,
    extreme or horror. Say whether the action `failed` or `succeeded`: a success loses nothing,
    or the `share` that you name.
    """

    usage = "morale WHO STEP"
    example = "morale tamsin major risk=14 dc=10 failed"

    step: Annotated[str, tiered("Morale step", lambda rules: rules.morale.steps)]
    risk: int
    dc: int
    failed: bool = False
    succeeded: bool = False
    share: Annotated[str, ParsedText(stored)] = ""

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        sheet, rules = GAME.sheet(ctx.state, self.who), GAME.rules(ctx.state)
        blow = self._share(rules) * worth(self.step, rules.morale.steps, "A blow to Morale")
        if self.risk <= self.dc:
            ctx.refuse(
                "director.risk-not-above-dc",
                f"Morale is hit only when Risk is above the DC, and {self.risk} is not above "
                f"{self.dc}. For a consequence in the story alone: risk WHO -- CONSEQUENCE",
            )
        loss, morale = rounded(blow * level_factor(ctx.state), rules), sheet.pool("morale").value
        warn_if_missing(ctx, self.who, "morale")
        yield MoraleShaken(
            self.who, self.risk, self.dc, self.succeeded, loss, max(0, morale - loss)
        )
        if loss > morale:
            yield FellShort(self.who, "morale", loss - morale)
        yield from panic_since(sheet, ctx, self.who)

    def _share(self, rules: Rules) -> Fraction:
        if self.failed == self.succeeded:
            raise BadInput("Say how the action went, with one word: failed or succeeded.")
        if self.failed:
            if self.share:
                raise BadInput("share= softens a success. A failed action takes the whole loss.")
            return Fraction(1)
        if not 0 <= (share := exact(self.share or rules.morale.success_share)) <= 1:
            raise Refusal("core.out-of-range", f"A share is from 0 to 1, as in 1/2, not {share}.")
        return share
