"""Weapons, armor and other items, with the Superior and Clangy qualities."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ...common.items import add_to_stack, item_named
from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import BadInput
from ...core.events import Event
from ...core.field_text import integer
from ...core.field_types import NewName, ParsedText, Who
from ...core.ids import ItemId
from ...core.state import Names, State
from .skills import Skill, check_known
from .state import GAME, Gear, in_use


def with_gear(state: State, who: int, item: int, gear: Gear) -> State:
    return GAME.with_sheet(state, who, gear={**GAME.sheet(state, who).gear, item: gear})


class GearRated(Event, frozen=True, tag="genesys.gear-rated"):
    who: Who
    item: ItemId
    gear: Gear

    quiet = True

    def evolve(self, state: State) -> State:
        return with_gear(state, self.who, self.item, self.gear)

    def narrate(self, names: Names) -> str:
        return f"{names(self.item)} is written on {names(self.who)}'s sheet."


class GearStruck(Event, frozen=True, tag="genesys.gear-struck"):
    who: Who
    item: ItemId

    quiet = True

    def evolve(self, state: State) -> State:
        kept = {n: gear for n, gear in GAME.sheet(state, self.who).gear.items() if n != self.item}
        return GAME.with_sheet(state, self.who, gear=kept)

    def narrate(self, names: Names) -> str:
        return f"{names(self.item)} is struck from {names(self.who)}'s sheet."


def _damage(text: str) -> str:
    number = integer(text)
    return f"{number:+}" if text.strip().startswith("+") else str(number)


def with_damage(gear: Gear, text: str) -> Gear:
    """`6` is a weapon's whole damage; `+2` is added to Brawn."""
    return replace(gear, damage=integer(text), plus_brawn=_damage(text).startswith("+"))


def rate(ctx: DecisionContext, who: int, item: int, gear: Gear) -> GearRated:
    if gear.skill:
        check_known(gear.skill, GAME.rules(ctx.state))
    at_least(0, gear.damage, "A weapon's damage")
    at_least(0, gear.soak or 0, "Armor's soak")
    at_least(0, gear.clangy, "A Clangy rating")
    return GearRated(who, item, gear)


class _AddGear(Command, frozen=True):
    by_players = True

    who: Who
    name: NewName

    def _gain(self, ctx: DecisionContext, gear: Gear, count: int | None = None) -> Iterator[Event]:
        GAME.sheet(ctx.state, self.who)
        held = item_named(ctx.state.character(self.who), self.name)
        yield from add_to_stack(ctx, self.who, self.name, count)
        if gear != Gear():
            if held is not None:
                raise BadInput(f"More of {self.name} has the numbers of the rest, so give none.")
            yield rate(ctx, self.who, ctx.number, gear)
        if gear.clangy and not GAME.rules(ctx.state).clangy.enabled:
            ctx.warn("Clangy does nothing while genesys.clangy.enabled is off.")


class AddWeapon(_AddGear, frozen=True, tag="genesys.weapon-add"):
    """Give a character a weapon. `damage=+2` is Brawn plus 2. Leave out what Superior adds."""

    usage = "weapon add WHO NAME"
    example = "weapon add wren Bow skill=ranged damage=6 superior"

    skill: Skill
    damage: Annotated[str, ParsedText(_damage)]
    superior: bool = False
    clangy: int = 0

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        gear = Gear(self.skill, superior=self.superior, clangy=self.clangy)
        return self._gain(ctx, with_damage(gear, self.damage))


class AddArmor(_AddGear, frozen=True, tag="genesys.armor-add"):
    """Give a character armor, whose soak counts while equipped. Leave out what Superior adds."""

    usage = "armor add WHO NAME"
    example = "armor add rook Mail soak=1 superior clangy=2"

    soak: int
    superior: bool = False
    clangy: int = 0

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield from self._gain(ctx, Gear(soak=self.soak, superior=self.superior, clangy=self.clangy))
        character = ctx.state.character(self.who)
        if sum(bool(gear.soak) for gear in in_use(character).values()) > 1:
            ctx.warn(f"All of {character.name}'s equipped armor adds soak. Unequip any not worn.")


class AddItem(_AddGear, frozen=True, tag="genesys.item-add"):
    """Give a character an item. While equipped, a Clangy one adds setback dice to Stealth.

    With `count`, a name that they already hold adds to that stack.
    """

    usage = "item add WHO NAME"
    example = "item add rook Cowbell clangy=1"

    clangy: int = 0
    count: int | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return self._gain(ctx, Gear(clangy=self.clangy), self.count)
