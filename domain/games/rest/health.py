"""Health, which wounds lower, and injuries, each with a Severity."""

from collections.abc import Iterator

from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_types import NewName, Who
from ...core.names import sentence, slug
from ...core.state import Names, State
from .state import GAME, Injury, anyone, changed


class _HealthChanged(Event, frozen=True):
    who: Who
    amount: int
    health: int

    def evolve(self, state: State) -> State:
        health = GAME.sheet(state, self.who).health
        return GAME.with_sheet(state, self.who, health=health.written(self.health))


class HealthLost(_HealthChanged, frozen=True, tag="rest.health-lost"):
    deed = "{who} is hurt."
    recap_as = "hurts"

    def narrate(self, names: Names) -> str:
        spent = "" if self.health else " and has none left"
        return f"{names(self.who)} loses {self.amount} Health{spent}."


class HealthRestored(_HealthChanged, frozen=True, tag="rest.health-restored"):
    deed = "{who} recovers."
    recap_as = "minor"

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} recovers {self.amount or 'no'} Health."


class _InjuryChanged(Event, frozen=True):
    who: Who
    name: str
    severity: int

    def evolve(self, state: State) -> State:
        injury = Injury(self.name, self.severity) if self.severity else None
        injuries = changed(GAME.sheet(state, self.who).injuries, slug(self.name), injury)
        return GAME.with_sheet(state, self.who, injuries=injuries)


class InjurySuffered(_InjuryChanged, frozen=True, tag="rest.injury-suffered"):
    highlight = True
    deed = "{who} suffers an injury: {name}."

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} suffers an injury: {self.name}, Severity {self.severity}."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} suffers an injury ({self.name})."


class InjuryEased(_InjuryChanged, frozen=True, tag="rest.injury-eased"):
    amount: int

    def narrate(self, names: Names) -> str:
        outcome = f"eases by {self.amount}, to {self.severity}" if self.severity else "is gone"
        return f"{names(self.who)}'s {self.name} {outcome}."

    def recap(self, names: Names) -> str:
        if self.severity:
            return ""
        return sentence(f"{names(self.who)} recovers from {self.name}")


class InjurySet(_InjuryChanged, frozen=True, tag="rest.injury-set"):
    quiet = True

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s {self.name} stands at Severity {self.severity}."


class OnSheet(Command, frozen=True):
    """The base of the commands about one character with a Rest sheet."""

    by_players = True

    who: Who

    @classmethod
    def offered(cls, state: State) -> bool:
        return anyone(state)


def _warn_of_limit(ctx: DecisionContext, who: int, limit: int) -> None:
    name = ctx.state.character(who).name
    if GAME.sheet(ctx.state, who).health.max:
        ctx.warn(f"{name}'s Health stops at {limit}.")
    else:
        ctx.warn(f"{name}'s sheet gives no Health. To give some: set {slug(name)} health=N")


class Wound(OnSheet, frozen=True, tag="rest.wound"):
    """Lower a character's Health. It stops at 0."""

    usage = "wound WHO AMOUNT"
    example = "wound juno 5"

    amount: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.amount, "A wound")
        health = GAME.sheet(ctx.state, self.who).health
        lost = min(self.amount, health.value)
        if lost < self.amount:
            _warn_of_limit(ctx, self.who, 0)
        yield HealthLost(self.who, lost, health.value - lost)


class Heal(OnSheet, frozen=True, tag="rest.heal"):
    """Restore Health outside a Rest. It stops at the maximum."""

    usage = "heal WHO AMOUNT"
    example = "heal juno 2"

    amount: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.amount, "Healing")
        health = GAME.sheet(ctx.state, self.who).health
        healed = min(self.amount, health.max - health.value)
        if healed < self.amount:
            _warn_of_limit(ctx, self.who, health.max)
        yield HealthRestored(self.who, healed, health.value + healed)


class AddInjury(OnSheet, frozen=True, tag="rest.injury-add"):
    """Record an injury. Rests wear its Severity down, and at 0 it is gone."""

    usage = "injury add WHO NAME SEVERITY"
    example = 'injury add juno "Cracked ribs" 12'

    name: NewName
    severity: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.severity, "An injury's Severity")
        if known := GAME.sheet(ctx.state, self.who).injuries.get(slug(self.name)):
            name = ctx.state.character(self.who).name
            raise Refusal(
                "core.name-taken",
                f"{name} already has {known.name}, at Severity {known.severity}. Give the new "
                f"injury another name, or worsen that one: set {slug(name)} "
                f"injury.{slug(known.name)}={known.severity + self.severity}",
            )
        yield InjurySuffered(self.who, self.name, self.severity)
