"""Weapons and armor: gaining them, breaking them and repairing them."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ...common.items import gain_item
from ...core.commands import Command, DecisionContext, at_least
from ...core.events import Event
from ...core.field_types import NewName, OwnItem, Who
from ...core.ids import ItemId
from ...core.names import listed, sentence, slug
from ...core.state import Names, State
from .rules import Rules
from .state import GAME, Gear
from .terms import HANDLING, WhichHandling


def with_gear(state: State, who: int, item: int, **changes: Any) -> State:
    sheet = GAME.sheet(state, who)
    gear = replace(sheet.gear_of(item), **changes)
    return GAME.with_sheet(state, who, gear={**sheet.gear, item: gear})


class WeaponDescribed(Event, frozen=True, tag="progeny.weapon-described"):
    who: Who
    item: ItemId
    handling: tuple[str, ...]
    range: str

    quiet = True

    def evolve(self, state: State) -> State:
        return with_gear(state, self.who, self.item, handling=self.handling, range=self.range)

    def narrate(self, names: Names) -> str:
        handling = listed(HANDLING.title(names, each) for each in self.handling)
        return f"{names(self.item)} has {handling} handling and {self.range} range."


class ArmorDescribed(Event, frozen=True, tag="progeny.armor-described"):
    who: Who
    item: ItemId
    armor_type: str
    coverage: str
    soak: int = 0

    quiet = True

    def evolve(self, state: State) -> State:
        return with_gear(
            state, self.who, self.item, type=self.armor_type, coverage=self.coverage, soak=self.soak
        )

    def narrate(self, names: Names) -> str:
        return f"{names(self.item)} is {self.armor_type} armor with {self.coverage} coverage."


class HandlingAdded(Event, frozen=True, tag="progeny.handling-added"):
    who: Who
    item: ItemId
    handling: str

    def evolve(self, state: State) -> State:
        handling = GAME.sheet(state, self.who).gear_of(self.item).handling
        return with_gear(state, self.who, self.item, handling=(*handling, self.handling))

    def narrate(self, names: Names) -> str:
        handling = HANDLING.title(names, self.handling)
        return f"{names(self.who)}'s {names(self.item)} gains {handling} handling."

    def recap(self, names: Names) -> str:
        handling = HANDLING.title(names, self.handling)
        return f"{names(self.who)} gives {names(self.item)} {handling} handling."


class GearBroken(Event, frozen=True, tag="progeny.gear-broken"):
    who: Who
    item: ItemId

    recap_as = "notable"

    def evolve(self, state: State) -> State:
        return with_gear(state, self.who, self.item, broken=True)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s {names(self.item)} is Broken."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)}'s {names(self.item)} breaks."


class GearRepaired(Event, frozen=True, tag="progeny.gear-repaired"):
    who: Who
    item: ItemId

    def evolve(self, state: State) -> State:
        return with_gear(state, self.who, self.item, broken=False)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s {names(self.item)} is repaired."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} mends {names(self.item)}."


class SoakChanged(Event, frozen=True, tag="progeny.soak-changed"):
    """Aetherial armor breaks and mends by the point. `lost` is all that it now lacks."""

    who: Who
    item: ItemId
    amount: int
    lost: int

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return with_gear(state, self.who, self.item, soak_lost=self.lost)

    def narrate(self, names: Names) -> str:
        change = f"regains {self.amount}" if self.amount > 0 else f"loses {-self.amount or 'no'}"
        return f"{names(self.who)}'s {names(self.item)} {change} soak."


class GearDiscarded(Event, frozen=True, tag="progeny.gear-discarded"):
    who: Who
    item: ItemId

    quiet = True

    def evolve(self, state: State) -> State:
        gear = GAME.sheet(state, self.who).gear
        kept = {item: each for item, each in gear.items() if item != self.item}
        return GAME.with_sheet(state, self.who, gear=kept)

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} strikes off {names(self.item)}")


def breaks_by_soak(gear: Gear, rules: Rules) -> bool:
    """Aetherial armor does, if it has any soak to lose."""
    return gear.soak > 0 and slug(gear.type) in map(slug, rules.armor.aetherial_types)


def gain_weapon(
    ctx: DecisionContext, who: int, name: str, handling: tuple[str, ...], range_: str
) -> Iterator[Event]:
    GAME.sheet(ctx.state, who)
    HANDLING.check(ctx.state, *handling)
    yield gain_item(ctx, who, name)
    yield WeaponDescribed(who, ctx.number, tuple(dict.fromkeys(handling)), range_)


def gain_armor(
    ctx: DecisionContext, who: int, name: str, type_: str, coverage: str, soak: int
) -> Iterator[Event]:
    GAME.sheet(ctx.state, who)
    at_least(0, soak, "Soak")
    yield gain_item(ctx, who, name)
    yield ArmorDescribed(who, ctx.number, type_, coverage, soak)


def break_gear(ctx: DecisionContext, who: int, item: int) -> Event:
    name = ctx.state.character(who).item(item).name
    gear = GAME.sheet(ctx.state, who).gear_of(item)
    if breaks_by_soak(gear, GAME.rules(ctx.state)):
        if not gear.soak_left:
            ctx.warn(f"{name} had no soak left to lose.")
        lost = min(1, gear.soak_left)
        return SoakChanged(who, item, -lost, gear.soak_lost + lost)
    if gear.broken:
        ctx.warn(f"{name} was already Broken.")
    return GearBroken(who, item)


def repair_gear(ctx: DecisionContext, who: int, item: int, repairs: int) -> Iterator[Event]:
    gear = GAME.sheet(ctx.state, who).gear_of(item)
    if restored := min(repairs, gear.soak_lost):
        yield SoakChanged(who, item, restored, gear.soak_lost - restored)
    if gear.broken and repairs > restored:
        yield GearRepaired(who, item)


class AddWeapon(Command, frozen=True, tag="progeny.weapon-add"):
    """Give a character a weapon, outside a cutscene. It may have several handlings."""

    usage = "weapon add WHO NAME"
    example = "weapon add tull Sabre handling=balanced range=close"
    by_players = True

    who: Who
    name: NewName
    handling: tuple[WhichHandling, ...]
    range: NewName

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return gain_weapon(ctx, self.who, self.name, self.handling, self.range)


class AddArmor(Command, frozen=True, tag="progeny.armor-add"):
    """Give a character armor, outside a cutscene. Aetherial armor breaks 1 soak at a time."""

    usage = "armor add WHO NAME"
    example = "armor add izzo Mantle type=aetherial coverage=full soak=2"
    by_players = True

    who: Who
    name: NewName
    type_: NewName
    coverage: NewName
    soak: int = 0

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return gain_armor(ctx, self.who, self.name, self.type_, self.coverage, self.soak)


class Break(Command, frozen=True, tag="progeny.break"):
    """Mark an item Broken. Aetherial armor loses 1 soak, and is Broken while any is missing."""

    usage = "break WHO ITEM"
    example = "break tull sabre"
    by_players = True

    who: Who
    item: OwnItem

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(character.items for character, _ in GAME.sheets(state))

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield break_gear(ctx, self.who, self.item)
