"""`where`: who has an item, and who had it."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from ...domain.core.blocks import BLANK, Block, Pairs, heading, paragraph
from ...domain.core.field_types import Scope
from ...domain.notation.deferred_fields import Deferred
from ...ledger.queries import world
from ...ledger.queries.reader import Reader
from ...projections.holdings import Holding, Whereabouts
from .base import Question
from .hits import hit_lines


def holding_rows(holders: Iterable[Holding]) -> list[tuple[str, str]]:
    return [(f"{it.name} (hidden)" if it.secret else it.name, f"{it.amount:,}") for it in holders]


def _items(scope: Scope) -> list[str]:
    holders = scope.state.subjects.values()
    return list(dict.fromkeys(item.name for each in holders for item in each.items.values()))


class Where(Question, frozen=True):
    """Show who has an item, and whose hands it passed through."""

    usage = "where ITEM"
    example = "where key"

    item: Annotated[str, Deferred(_items, takes_rest=True)]

    def read(self, reader: Reader) -> Whereabouts:
        return world.where(reader, self.item, self.at)

    def blocks(self, answer: Whereabouts) -> Iterator[Block]:
        yield heading(answer.item)
        if answer.holders:
            total = [("In all", f"{answer.total:,}")] if answer.holders[1:] else []
            yield Pairs([*holding_rows(answer.holders), *total])
        else:
            yield paragraph("Nobody is known to have it now.")
        if answer.trail:
            yield from (BLANK, *hit_lines(answer.trail))
