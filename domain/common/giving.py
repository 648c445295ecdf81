"""Handing an item from one subject to another, with the numbers that a game keeps for it."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_types import AnySubject, OwnItem, Scope, SubjectField, owner_in
from ..core.ids import SubjectId
from ..core.names import UnknownName, matches, matches_any_word, sentence
from ..core.ruleset import ruleset_of
from ..core.state import Names, State
from ..core.subjects import Item, Subject
from .items import ItemReceived, check_enough, item_named, set_count, stack_text


class ItemGiven(Event, frozen=True, tag="core.item-given"):
    """Only tells it. Each side's change is an event of its own, since either may be hidden."""

    who: AnySubject
    to: AnySubject
    name: str
    count: int = 1

    outward = True

    def narrate(self, names: Names) -> str:
        what = stack_text(self.name, self.count)
        return sentence(f"{what} passes from {names(self.who)} to {names(self.to)}")

    def recap(self, names: Names) -> str:
        what = stack_text(self.name, self.count)
        return sentence(f"{names(self.who)} gives {what} to {names(self.to)}")


def packed(state: State, holder: Subject, number: int) -> Item:
    """An item together with what its holder's sheet says of it."""
    item = holder.item(number)
    if holder.game and (
        numbers := ruleset_of(state, holder.game).item_numbers(holder.sheet, number)
    ):
        return replace(item, game=holder.game, numbers=numbers)
    return item


def _receive(ctx: DecisionContext, receiver: Subject, number: int, item: Item) -> Iterator[Event]:
    if (held := item_named(receiver, item.name)) is not None:
        own = packed(ctx.state, receiver, held)
        if (own.game, own.numbers) != (item.game, item.numbers):
            raise Refusal(
                "core.name-taken",
                f"{receiver.name} already has {own.name}, with other numbers, so the two cannot "
                "share a stack. First give that one away, or remove it.",
            )
        yield from set_count(ctx, receiver.id, held, own.count + item.count)
    elif item.game and item.game == receiver.game:
        yield ItemReceived(receiver.id, number, replace(item, game="", numbers={}))
        yield from ruleset_of(ctx.state, item.game).write_item(receiver.id, number, item.numbers)
    else:
        yield ItemReceived(receiver.id, number, item)


class _ReceiverField(SubjectField):
    """People say "give the key to Tull", so the item may stand here by mistake."""

    def parse(self, text: str, scope: Scope) -> int | None:
        try:
            return super().parse(text, scope)
        except UnknownName:
            giver = owner_in(scope)
            names = {number: item.name for number, item in giver.items.items()} if giver else {}
            if found := matches(text, names) or matches_any_word(text, names):
                raise BadInput(
                    f"{names[found[0]]} is an item, and the item comes last: give FROM TO ITEM"
                ) from None
            raise


class Give(Command, frozen=True, tag="core.give"):
    """Hand over an item: the whole stack, or `count` of it. A weapon keeps its numbers."""

    usage = "give FROM TO ITEM"
    example = "give purse goblin candle count=2"
    by_players = True

    from_: AnySubject
    to: Annotated[SubjectId, _ReceiverField()]
    item: OwnItem
    count: int | None = None

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(each.items and not each.retired for each in state.subjects.values())

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        giver, receiver = ctx.state.subject(self.from_), ctx.state.subject(self.to)
        if giver is receiver:
            raise BadInput(f"{giver.name} is both the giver and the receiver.")
        item = packed(ctx.state, giver, self.item)
        count = item.count if self.count is None else self.count
        check_enough(giver, item, count)
        yield ItemGiven(self.from_, self.to, item.name, count)
        yield from set_count(ctx, self.from_, self.item, item.count - count)
        yield from _receive(ctx, receiver, self.item, replace(item, count=count, equipped=True))
