"""`odds`: the chances of a pool of Genesys dice. It needs no campaign."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated

from msgspec import Struct

from ...core.blocks import Block, Table, heading, paragraph, percent
from ...core.field_types import ParsedText
from ...core.reports import Report
from ...core.state import State
from .dice import read_pool, spelled
from .odds import odds
from .state import GAME

_LABELS = {
    "success": "Success",
    "advantage": "Advantage",
    "threat": "Threat",
    "triumph": "Triumph",
    "despair": "Despair",
    "wash": "Wash",
}


class PoolOdds(Struct, frozen=True):
    pool: str
    one_roll: dict[str, Fraction]
    with_washes: dict[str, Fraction]
    unresolved: Fraction  # the most by which a chance with washes falls short


class ShowOdds(Report, frozen=True):
    """Give the exact odds of a Genesys pool, on one roll and with washes rolled again.

    A pool is a letter a die, 30 at most: y proficiency, g ability, b boost, r challenge,
    p difficulty, k setback, w force. It needs no campaign; if there is one, its rules say
    what counts as a wash.
    """

    usage = "odds POOL"
    example = "odds yggpp"
    needs_campaign = False

    pool: Annotated[str, ParsedText(read_pool)]

    def read(self, state: State) -> PoolOdds:
        found = odds(self.pool, triumph_stands=GAME.rules_or_default(state).washes.triumph_stands)
        one_roll = found.one_roll._asdict() | {"wash": found.wash}
        return PoolOdds(found.pool, one_roll, found.with_washes._asdict(), found.unresolved)

    def blocks(self, answer: PoolOdds) -> Iterator[Block]:
        yield heading(spelled(answer.pool))
        rows = [
            (
                _LABELS[outcome],
                percent(chance),
                str(chance),
                percent(answer.with_washes[outcome]) if outcome in answer.with_washes else "",
            )
            for outcome, chance in answer.one_roll.items()
            if chance or answer.with_washes.get(outcome) or outcome == "success"
        ]
        yield Table(["", "One roll", "Exactly", "With washes"], rows)
        if answer.unresolved:
            yield paragraph(
                "Washes are followed until the chance of another is under 1 in a billion."
            )
