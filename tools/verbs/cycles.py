"""`cycles`: the breakthrough cycles."""

from collections.abc import Iterator

from ...domain.core.blocks import (
    Block,
    Table,
    paragraph,
    segments,
)
from ...ledger.queries.reader import Reader
from ...projections.cycles import Cycle, cycles
from .base import LookAt


class Cycles(LookAt, frozen=True):
    """Show each Progeny character's breakthrough cycle, and what they may still claim."""

    usage = "cycles"
    example = "cycles"

    def read(self, reader: Reader) -> list[Cycle]:
        return cycles(self.state(reader))

    def blocks(self, answer: list[Cycle]) -> Iterator[Block]:
        if not answer:
            yield paragraph(
                "No player has a Progeny character, so there are no breakthrough cycles."
            )
            return
        yield Table(
            ["", "Cycle", "Talents", "Capacity", "May still claim"], [_row(it) for it in answer]
        )


def _row(it: Cycle) -> tuple[str, ...]:
    claims = ["(has claimed in this scene)"] if it.claimed_this_scene else []
    claims += [*it.may_claim, *(f"owed: {each}" for each in it.owed)]
    return (
        it.name,
        str(it.number),
        f"{it.talents}/{it.talents_max} {segments(it.talents, it.talents_max)}",
        f"{it.capacity}/{it.capacity_max} {segments(it.capacity, it.capacity_max)}",
        "\n".join(claims),
    )
