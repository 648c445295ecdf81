"""Abilities that trigger as a scene starts or ends, and stay pending until they are resolved."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ...core.commands import DecisionContext
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_types import NewName, Who
from ...core.names import listed, sentence, slug
from ...core.state import Names, State
from .health import OnSheet
from .rules import MOMENTS, When
from .state import GAME, Ability, Sheet, anyone, changed, held, on_sheet

OwnAbility = Annotated[str, on_sheet("ability", lambda sheet: sheet.abilities)]


class _AbilityEvent(Event, frozen=True):
    who: Who
    name: str

    def _put(self, state: State, ability: Ability | None) -> State:
        abilities = changed(GAME.sheet(state, self.who).abilities, slug(self.name), ability)
        return GAME.with_sheet(state, self.who, abilities=abilities)

    def _mark(self, state: State, *, pending: bool) -> State:
        ability = GAME.sheet(state, self.who).abilities[slug(self.name)]
        return self._put(state, replace(ability, pending=pending))


class AbilityGained(_AbilityEvent, frozen=True, tag="rest.ability-gained"):
    when: When

    def evolve(self, state: State) -> State:
        known = GAME.sheet(state, self.who).abilities.get(slug(self.name))
        return self._put(state, Ability(self.name, self.when, bool(known and known.pending)))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} has {self.name}, which triggers {MOMENTS[self.when]}."

    def recap(self, names: Names) -> str:
        return sentence(f"{names(self.who)} gains the ability {self.name}")

    def growth(self, names: Names) -> str:
        return self.name


class AbilityLost(_AbilityEvent, frozen=True, tag="rest.ability-lost"):
    def evolve(self, state: State) -> State:
        return self._put(state, None)

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} no longer has {self.name}")


class AbilityTriggered(_AbilityEvent, frozen=True, tag="rest.ability-triggered"):
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return self._mark(state, pending=True)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s {self.name} triggers."


class AbilityResolved(_AbilityEvent, frozen=True, tag="rest.ability-resolved"):
    deed = "{who} uses an ability."

    def evolve(self, state: State) -> State:
        return self._mark(state, pending=False)

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} resolves {self.name}")

    def recap(self, names: Names) -> str:
        return sentence(f"{names(self.who)} uses “{self.name}”")


def trigger_abilities(state: State, when: When) -> Iterator[Event]:
    for character, sheet in GAME.on_stage(state):
        for ability in sheet.abilities.values():
            if ability.when == when:
                yield AbilityTriggered(character.id, ability.name)


def warn_of_pending(ctx: DecisionContext, when: When) -> None:
    waiting = [
        f"{character.name}'s {name}"
        for character, sheet in GAME.on_stage(ctx.state)
        for name in sheet.pending(when)
    ]
    warning = f"Moving on with {listed(waiting)} unresolved. To catch up: resolve WHO ABILITY"
    # One `scene start` may both end a scene and start the next.
    if waiting and warning not in ctx.warnings:
        ctx.warn(warning)


class AddAbility(OnSheet, frozen=True, tag="rest.ability-add"):
    """Give a character an ability that triggers whenever a scene starts, or ends."""

    usage = "ability add WHO NAME"
    example = 'ability add juno "Sixth sense" when=scene-start'

    name: NewName
    when: When

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if known := GAME.sheet(ctx.state, self.who).abilities.get(slug(self.name)):
            raise Refusal(
                "core.name-taken",
                f"{ctx.state.character(self.who).name} already has {known.name}, which triggers "
                f"{MOMENTS[known.when]}. Give the new ability another name.",
            )
        yield AbilityGained(self.who, self.name, self.when)


class _OnAbility(OnSheet, frozen=True):
    ability: OwnAbility

    def _held(self, state: State) -> Ability:
        return held(state, self.who, "ability", GAME.sheet(state, self.who).abilities, self.ability)


class RemoveAbility(_OnAbility, frozen=True, tag="rest.ability-remove"):
    """Take an ability off the sheet."""

    usage = "ability remove WHO ABILITY"
    example = "ability remove juno sixth"

    @classmethod
    def offered(cls, state: State) -> bool:
        return anyone(state, lambda sheet: sheet.abilities)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield AbilityLost(self.who, self._held(ctx.state).name)


class Resolve(_OnAbility, frozen=True, tag="rest.resolve"):
    """Resolve an ability that has triggered. The story says what it did."""

    usage = "resolve WHO ABILITY"
    example = "resolve juno sixth -- Someone has oiled the hinges."

    @classmethod
    def offered(cls, state: State) -> bool:
        return anyone(state, Sheet.pending)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        ability = self._held(ctx.state)
        if not ability.pending:
            name = ctx.state.character(self.who).name
            pending = listed(GAME.sheet(ctx.state, self.who).pending()) or "nothing"
            ctx.refuse(
                "rest.not-pending",
                f"{ability.name} is not pending: it triggers {MOMENTS[ability.when]}, and is "
                f"resolved once each time. {name} has {pending} to resolve.",
            )
        yield AbilityResolved(self.who, ability.name)
