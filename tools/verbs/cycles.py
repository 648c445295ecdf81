"""`cycles`: the breakthrough cycles."""

from ...ledger.queries.reader import Reader
from ...projections.cycles import Cycle, cycles
from ..terminal.screen import Screen, segments
from .base import LookAt


class Cycles(LookAt, frozen=True):
    """Show each Progeny character's breakthrough cycle, and what they may still claim."""

    usage = "cycles"
    example = "cycles"

    def read(self, reader: Reader) -> list[Cycle]:
        return cycles(self.state(reader))

    def draw(self, answer: list[Cycle], screen: Screen) -> None:
        if not answer:
            screen.say("No player has a Progeny character, so there are no breakthrough cycles.")
            return
        rows = [
            (
                it.name,
                str(it.number),
                f"{it.talents}/{it.talents_max} {segments(it.talents, it.talents_max)}",
                f"{it.capacity}/{it.capacity_max} {segments(it.capacity, it.capacity_max)}",
                "\n".join(
                    ["(has claimed in this scene)"] * it.claimed_this_scene
                    + [*it.may_claim, *(f"owed: {each}" for each in it.owed)]
                ),
            )
            for it in answer
        ]
        screen.table(["", "Cycle", "Talents", "Capacity", "May still claim"], rows)
