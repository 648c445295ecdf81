"""How two points differ, in their values and in their entries."""

from msgspec import Struct

from ...projections.changes import Change, changes
from ...projections.narration import Narration, narrate
from ..journal.rows import Position
from .reader import Reader


class Comparison(Struct, frozen=True):
    changes: tuple[Change, ...]  # from the first to the second
    only_first: tuple[Narration, ...]  # an entry that both have in different versions is in both
    only_second: tuple[Narration, ...]


def compare(reader: Reader, first: Position, second: Position) -> Comparison:
    shared = reader.shared(first, second)

    def only(these: Position, those: Position) -> tuple[Narration, ...]:
        other = {step.entry.number: step.entry for step in reader.steps(those, shared)}
        steps = reader.steps(these, shared)
        return tuple(narrate(step) for step in steps if other.get(step.entry.number) != step.entry)

    found = changes(reader.state(first), reader.state(second))
    return Comparison(found, only(first, second), only(second, first))
