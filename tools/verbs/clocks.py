"""`clocks`: every clock."""

from collections.abc import Iterator

from ...domain.core.blocks import Block, Table, paragraph, segments
from ...ledger.queries.reader import Reader
from ...projections import sheets
from .base import LookAt


def _tags(clock: sheets.ClockFace) -> Iterator[str]:
    if clock.owner:
        yield f"for {clock.owner}"
    if clock.secret or clock.veiled:
        yield "secret" if clock.secret else "veiled"


def clock_table(clocks: tuple[sheets.ClockFace, ...]) -> Table:
    rows = [
        (
            it.name,
            segments(it.filled, it.size),
            f"{'?' if it.filled is None else it.filled}/{it.size}",
            ", ".join(_tags(it)),
        )
        for it in clocks
    ]
    return Table([""] * 4, rows)


class Clocks(LookAt, frozen=True):
    """Draw every clock."""

    usage = "clocks"
    example = "clocks"

    def read(self, reader: Reader) -> tuple[sheets.ClockFace, ...]:
        return sheets.clocks(self.state(reader))

    def blocks(self, answer: tuple[sheets.ClockFace, ...]) -> Iterator[Block]:
        if answer:
            yield clock_table(answer)
        else:
            yield paragraph("There are no clocks. To start one: clock add NAME SIZE")
