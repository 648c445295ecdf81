"""What characters carry. A game keeps an item's numbers on its own sheet, under the same id."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext
from ..core.errors import Refusal
from ..core.events import Event
from ..core.field_types import NewName, OwnItem, Who
from ..core.ids import ItemId
from ..core.names import sentence, slug
from ..core.state import Names, State
from ..core.subjects import Character, Item
from ..core.values import Stat


class ItemGained(Event, frozen=True, tag="core.item-gained"):
    who: Who
    item: ItemId
    name: str

    def evolve(self, state: State) -> State:
        items = state.subjects[self.who].items
        return state.with_subject(self.who, items={**items, self.item: Item(self.name)})

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} gains {self.name}")


class ItemLost(Event, frozen=True, tag="core.item-lost"):
    who: Who
    item: ItemId

    def evolve(self, state: State) -> State:
        items = state.subjects[self.who].items
        kept = {number: item for number, item in items.items() if number != self.item}
        return state.with_subject(self.who, items=kept)

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} no longer has {names(self.item)}")


class ItemEquipped(Event, frozen=True, tag="core.item-equipped"):
    who: Who
    item: ItemId
    equipped: bool

    def evolve(self, state: State) -> State:
        items = state.subjects[self.who].items
        item = replace(items[self.item], equipped=self.equipped)
        return state.with_subject(self.who, items={**items, self.item: item})

    def narrate(self, names: Names) -> str:
        verb = "equips" if self.equipped else "puts away"
        return sentence(f"{names(self.who)} {verb} {names(self.item)}")


def gain_item(ctx: DecisionContext, who: int, name: str) -> ItemGained:
    """A new, equipped item, whose id is `ctx.number`."""
    character = ctx.state.character(who)
    for item in character.items.values():
        if slug(item.name) == slug(name):
            raise Refusal(
                "core.name-taken",
                f"{character.name} already has {item.name}. Give the new one another name.",
            )
    return ItemGained(who, ctx.number, name)


def item_stats(character: Character) -> Iterator[Stat]:
    """A sheet's lines for gear, in a game that gives it no numbers."""
    for number, item in character.items.items():
        text = "equipped" if item.equipped else "put away"
        yield Stat("Gear", item.name, text, ("gear", number, "equipped"))


class AddItem(Command, frozen=True, tag="core.item-add"):
    """Give a character an item. It starts equipped."""

    usage = "item add WHO NAME"
    example = 'item add mara "Brass key"'
    by_players = True

    who: Who
    name: NewName

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield gain_item(ctx, self.who, self.name)


class _OnItem(Command, frozen=True):
    by_players = True

    who: Who
    item: OwnItem

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(character.items for character in state.active())

    def _equip(self, ctx: DecisionContext, *, equipped: bool) -> Iterator[Event]:
        item = ctx.state.character(self.who).item(self.item)
        if item.equipped == equipped:
            ctx.warn(f"{item.name} was already {'equipped' if equipped else 'put away'}.")
        yield ItemEquipped(self.who, self.item, equipped)


class RemoveItem(_OnItem, frozen=True, tag="core.item-remove"):
    """Take an item, a weapon or armor from a character."""

    usage = "item remove WHO ITEM"
    example = "item remove mara lantern"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        ctx.state.character(self.who).item(self.item)
        yield ItemLost(self.who, self.item)


class Equip(_OnItem, frozen=True, tag="core.equip"):
    """Put an item to use."""

    usage = "equip WHO ITEM"
    example = "equip mara lantern"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return self._equip(ctx, equipped=True)


class Unequip(_OnItem, frozen=True, tag="core.unequip"):
    """Put an item away."""

    usage = "unequip WHO ITEM"
    example = "unequip mara lantern"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return self._equip(ctx, equipped=False)
