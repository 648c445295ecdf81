"""What subjects hold. A game keeps an item's numbers on its own sheet, under the same id."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext, at_least
from ..core.errors import Refusal
from ..core.events import Event
from ..core.field_types import AnySubject, NewName, OwnItem
from ..core.ids import ItemId
from ..core.names import sentence, slug
from ..core.state import Names, State
from ..core.subjects import Item, Subject
from ..core.values import Stat


def with_item(state: State, who: int, number: int, item: Item) -> State:
    return state.with_subject(who, items={**state.subjects[who].items, number: item})


def stack_text(name: str, count: int) -> str:
    return name if count == 1 else f"{name} ×{count}"


class ItemGained(Event, frozen=True, tag="core.item-gained"):
    who: AnySubject
    item: ItemId
    name: str
    count: int = 1
    story: str = ""
    secret_story: str = ""  # in its place, if players cannot read this entry

    def evolve(self, state: State) -> State:
        if self.secret_story:
            stories = {**state.secret_stories, self.item: self.secret_story}
            state = replace(state, secret_stories=stories)
        return with_item(state, self.who, self.item, Item(self.name, True, self.count, self.story))

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} gains {stack_text(self.name, self.count)}")


class ItemReceived(Event, frozen=True, tag="core.item-received"):
    """A whole item, from another holder. It keeps its id."""

    who: AnySubject
    item: ItemId
    whole: Item

    quiet = True

    def evolve(self, state: State) -> State:
        return with_item(state, self.who, self.item, self.whole)

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} gains {stack_text(self.whole.name, self.whole.count)}")


class StackChanged(Event, frozen=True, tag="core.stack-changed"):
    who: AnySubject
    item: ItemId
    amount: int
    count: int

    quiet = True

    def evolve(self, state: State) -> State:
        item = replace(state.subjects[self.who].items[self.item], count=self.count)
        return with_item(state, self.who, self.item, item)

    def narrate(self, names: Names) -> str:
        verb = "gains" if self.amount > 0 else "loses"
        return sentence(f"{names(self.who)} {verb} {names(self.item)} ×{abs(self.amount)}")


class ItemLost(Event, frozen=True, tag="core.item-lost"):
    who: AnySubject
    item: ItemId

    def evolve(self, state: State) -> State:
        items = state.subjects[self.who].items
        kept = {number: item for number, item in items.items() if number != self.item}
        return state.with_subject(self.who, items=kept)

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} no longer has {names(self.item)}")


class StackEmptied(ItemLost, frozen=True, tag="core.stack-emptied"):
    """A loss that another event of its entry already tells."""

    quiet = True


class ItemUsed(Event, frozen=True, tag="core.item-used"):
    who: AnySubject
    name: str
    count: int = 1

    outward = True

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} uses {stack_text(self.name, self.count)}")


class ItemEquipped(Event, frozen=True, tag="core.item-equipped"):
    who: AnySubject
    item: ItemId
    equipped: bool

    def evolve(self, state: State) -> State:
        items = state.subjects[self.who].items
        item = replace(items[self.item], equipped=self.equipped)
        return state.with_subject(self.who, items={**items, self.item: item})

    def narrate(self, names: Names) -> str:
        verb = "equips" if self.equipped else "puts away"
        return sentence(f"{names(self.who)} {verb} {names(self.item)}")


def item_named(subject: Subject, name: str) -> int | None:
    # Each row of a loot sheet asks this of all that is held, so it is written for speed.
    slugs = list(map(slug, [item.name for item in subject.items.values()]))
    return list(subject.items)[slugs.index(slug(name))] if slug(name) in slugs else None


def gain_item(ctx: DecisionContext, who: int, name: str, count: int = 1) -> ItemGained:
    """A new, equipped item, whose id is `ctx.number`."""
    subject = ctx.state.subject(who)
    if (held := item_named(subject, name)) is not None:
        raise Refusal(
            "core.name-taken",
            f"{subject.name} already has {subject.items[held].name}. Give the new one another "
            "name or, for more of the same, use item add with count=1.",
        )
    return _new_item(ctx, subject, name, count)


def _new_item(ctx: DecisionContext, subject: Subject, name: str, count: int) -> ItemGained:
    # An entry that was recorded without its story stays so.
    recorded = (each for each in ctx.recorded if isinstance(each, ItemGained))
    story = ctx.story if all(each.story or each.secret_story for each in recorded) else ""
    if subject.secret or subject.veiled:
        return ItemGained(subject.id, ctx.number, name, count, secret_story=story)
    return ItemGained(subject.id, ctx.number, name, count, story)


def add_to_stack(ctx: DecisionContext, who: int, name: str, count: int | None) -> Iterator[Event]:
    """A new item or, with `count`, more of one that is already held."""
    subject = ctx.state.subject(who)
    at_least(1, 1 if count is None else count, "The count")
    if count is None:
        yield gain_item(ctx, who, name)
    elif (held := item_named(subject, name)) is None:
        yield _new_item(ctx, subject, name, count)
    else:
        yield StackChanged(who, held, count, subject.items[held].count + count)


def set_count(ctx: DecisionContext, who: int, item: int, count: int) -> Iterator[Event]:
    """Bring a stack to a count. At 0 it goes."""
    held = ctx.state.subject(who).item(item).count
    if not count:
        yield StackEmptied(who, item)
    elif count != held:
        yield StackChanged(who, item, count - held, count)


def check_enough(subject: Subject, item: Item, count: int) -> None:
    at_least(1, count, "The count")
    if count > item.count:
        raise Refusal(
            "core.too-few", f"{subject.name} has only {item.count} of {item.name}, not {count}."
        )


def item_stats(subject: Subject) -> Iterator[Stat]:
    """A sheet's lines for gear, in a game that gives it no numbers."""
    for number, item in subject.items.items():
        text = "equipped" if item.equipped else "put away"
        yield Stat("Gear", item.name, text, ("gear", number, "equipped"))


class AddItem(Command, frozen=True, tag="core.item-add"):
    """Give any subject an item. With `count`, a name that it already holds adds to that stack."""

    usage = "item add WHO NAME"
    example = 'item add mara "Brass key"'
    by_players = True

    who: AnySubject
    name: NewName
    count: int | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return add_to_stack(ctx, self.who, self.name, self.count)


class _OnItem(Command, frozen=True):
    by_players = True

    who: AnySubject
    item: OwnItem

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(each.items and not each.retired for each in state.subjects.values())

    def _equip(self, ctx: DecisionContext, *, equipped: bool) -> Iterator[Event]:
        item = ctx.state.subject(self.who).item(self.item)
        if item.equipped == equipped:
            ctx.warn(f"{item.name} was already {'equipped' if equipped else 'put away'}.")
        yield ItemEquipped(self.who, self.item, equipped)


class RemoveItem(_OnItem, frozen=True, tag="core.item-remove"):
    """Take an item, a weapon or armor from its holder, the whole stack."""

    usage = "item remove WHO ITEM"
    example = "item remove mara lantern"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        ctx.state.subject(self.who).item(self.item)
        yield ItemLost(self.who, self.item)


class UseItem(_OnItem, frozen=True, tag="core.use"):
    """Use up one of a stack, or several. With the last one, the item goes."""

    usage = "use WHO ITEM [COUNT]"
    example = "use purse candle 2"

    count: int = 1

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        subject = ctx.state.subject(self.who)
        item = subject.item(self.item)
        check_enough(subject, item, self.count)
        yield ItemUsed(self.who, item.name, self.count)
        yield from set_count(ctx, self.who, self.item, item.count - self.count)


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
