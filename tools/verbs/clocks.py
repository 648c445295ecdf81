"""`clocks`: every clock."""

from ...ledger.queries.reader import Reader
from ...projections import sheets
from ..terminal.screen import Screen, segments
from .base import LookAt


def draw_clocks(clocks: tuple[sheets.ClockFace, ...], screen: Screen) -> None:
    rows = [
        (
            it.name,
            segments(it.filled, it.size),
            f"{'?' if it.filled is None else it.filled}/{it.size}",
            "secret" if it.secret else "veiled" * it.veiled,
        )
        for it in clocks
    ]
    screen.table([""] * 4, rows)


class Clocks(LookAt, frozen=True):
    """Draw every clock."""

    usage = "clocks"
    example = "clocks"

    def read(self, reader: Reader) -> tuple[sheets.ClockFace, ...]:
        return sheets.clocks(self.state(reader))

    def draw(self, answer: tuple[sheets.ClockFace, ...], screen: Screen) -> None:
        if answer:
            draw_clocks(answer, screen)
        else:
            screen.say("There are no clocks. To start one: clock add NAME SIZE")
