"""`balance`: who holds how much."""

from collections.abc import Iterator
from typing import Annotated

from ...domain.core.blocks import BLANK, Block, Pairs, heading, paragraph
from ...domain.core.field_types import Scope
from ...domain.notation.deferred_fields import Deferred
from ...ledger.queries.reader import Reader
from ...projections.holdings import Balance, balances
from .base import Question
from .where import holding_rows


def _meters(scope: Scope) -> list[str]:
    holders = scope.state.subjects.values()
    return list(dict.fromkeys(meter.name for each in holders for meter in each.meters.values()))


class ShowBalance(Question, frozen=True):
    """Show who holds how much of a meter, and the total.

    With no name, it shows each meter that has no maximum, as money has none.
    """

    usage = "balance [METER]"
    example = "balance"

    meter: Annotated[str, Deferred(_meters, takes_rest=True)] = ""

    def read(self, reader: Reader) -> tuple[Balance, ...]:
        return balances(self.state(reader), self.meter)

    def blocks(self, answer: tuple[Balance, ...]) -> Iterator[Block]:
        for index, it in enumerate(answer):
            party = [("The party", f"{it.party:,}")] if it.party not in (0, it.total) else []
            yield from [BLANK] if index else []
            yield heading(it.meter)
            yield Pairs([*holding_rows(it.holders), *party, ("In all", f"{it.total:,}")])
        if not answer:
            yield paragraph("Nobody holds any money yet. To give some: earn WHO Coin 10")
