"""Encumbrance without arithmetic: a player argues for a load, and the table gives its verdict."""

from collections.abc import Iterator
from typing import Literal

from ...common.items import ItemEquipped
from ...core.commands import Command, DecisionContext
from ...core.events import Event
from ...core.field_types import NewName, Who
from ...core.names import matches, sentence, slug
from ...core.state import Names, State
from .state import GAME


class LoadJudged(Event, frozen=True, tag="genesys.load-judged"):
    who: Who
    thing: str
    accepted: bool

    outward = True

    def narrate(self, names: Names) -> str:
        verb = "can" if self.accepted else "cannot"
        return sentence(f"The table rules that {names(self.who)} {verb} carry {self.thing}")

    def recap(self, names: Names) -> str:
        return sentence(
            f"{names(self.who)} {'can' if self.accepted else 'cannot'} carry “{self.thing}”"
        )


class Carry(Command, frozen=True, tag="genesys.carry"):
    """Record the table's verdict on a load, with the player's argument as the story.

    If a rejected load is one of the character's items, it is put away.
    """

    usage = "carry WHO THING VERDICT"
    example = 'carry rook "The idol" rejected -- It is solid gold.'

    who: Who
    thing: NewName
    verdict: Literal["accepted", "rejected"]

    @classmethod
    def offered(cls, state: State) -> bool:
        return GAME.name in state.rules and GAME.rules(state).encumbrance.by_argument

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if not self.offered(ctx.state):
            ctx.refuse(
                "genesys.encumbrance",
                "This table counts encumbrance by the book, so a load is not put to a verdict. "
                "To keep the count: meter add WHO Encumbrance N",
                setting="genesys.encumbrance.by-argument",
            )
        yield LoadJudged(self.who, self.thing, self.verdict == "accepted")
        if self.verdict == "accepted":
            return
        items = ctx.state.character(self.who).items
        carried = {number: item.name for number, item in items.items() if item.equipped}
        for number in matches(self.thing, carried):
            # A load is free text, so part of a name may be something else: gold is no Gold idol.
            if slug(carried[number]) == slug(self.thing):
                yield ItemEquipped(self.who, number, False)
            else:
                ctx.warn(f"{carried[number]} is still equipped. If that is the load, unequip it.")
