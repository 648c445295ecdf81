"""Weapons, armor and other items, with their qualities."""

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
from ...core.names import suggestion
from ...core.state import Names, State
from .qualities import APPLIED, key_of, rating, read_quality
from .skills import Skill, check_known, titled
from .state import GAME, Gear, Range, in_use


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


Qualities = tuple[Annotated[str, ParsedText(read_quality)], ...]


def with_qualities(ctx: DecisionContext, gear: Gear, typed: tuple[str, ...]) -> Gear:
    """Superior and Clangy have fields of their own, wherever they are typed."""
    keys, whole = list(map(key_of, typed)), replace(gear, qualities=typed)
    for key in keys:
        if keys.count(key) > 1:
            raise BadInput(f"{titled(key)} is given twice.")
        alike = (titled(each) for each in APPLIED if abs(len(each) - len(key)) < 3)
        if key not in APPLIED and (hint := suggestion(key, alike)):
            ctx.warn(f"{titled(key)} is kept, but the ledger does not apply it.{hint}")
    return replace(
        gear,
        qualities=tuple(each for each in typed if key_of(each) not in ("superior", "clangy")),
        superior=gear.superior or "superior" in keys,
        clangy=rating(whole, "clangy") or gear.clangy,
    )


def rate(ctx: DecisionContext, who: int, item: int, gear: Gear) -> GearRated:
    if gear.skill:
        check_known(gear.skill, GAME.rules(ctx.state))
    at_least(0, gear.damage, "A weapon's damage")
    at_least(0, gear.soak or 0, "Armor's soak")
    at_least(0, gear.crit, "A critical rating")
    at_least(0, gear.defence, "Armor's defence")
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
    """Give a character a weapon. `damage=+2` is Brawn plus 2. Leave out what Superior adds.

    `crit` is its critical rating, and `range` the farthest that it reaches. `qualities` is a list,
    as in "Pierce 2,Vicious 1".
    """

    usage = "weapon add WHO NAME"
    example = "weapon add wren Bow skill=ranged damage=6 crit=3 range=long superior"

    skill: Skill
    damage: Annotated[str, ParsedText(_damage)]
    superior: bool = False
    clangy: int = 0
    crit: int = 0
    range: Range | None = None
    qualities: Qualities = ()

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        gear = Gear(
            self.skill, superior=self.superior, clangy=self.clangy, crit=self.crit, range=self.range
        )
        return self._gain(ctx, with_qualities(ctx, with_damage(gear, self.damage), self.qualities))


class AddArmor(_AddGear, frozen=True, tag="genesys.armor-add"):
    """Give a character armor, whose soak and `defence` count while it is equipped.

    Leave out what Superior adds.
    """

    usage = "armor add WHO NAME"
    example = "armor add rook Mail soak=1 superior clangy=2"

    soak: int
    superior: bool = False
    clangy: int = 0
    defence: int = 0
    defense: int = 0
    qualities: Qualities = ()

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if self.defence and self.defense:
            raise BadInput("defence is given twice.")
        defence = self.defence or self.defense
        gear = Gear(soak=self.soak, superior=self.superior, clangy=self.clangy, defence=defence)
        yield from self._gain(ctx, with_qualities(ctx, gear, self.qualities))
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
