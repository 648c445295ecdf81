"""`get`: the value at a path."""

from collections.abc import Iterator

from ...domain.core.blocks import Block, Verbatim
from ...ledger.queries.reader import Reader
from ...ledger.writes.checks import ValuePath
from ...projections.values import Plain, all_values, no_path, shown, value_at
from .base import LookAt


class Get(LookAt, frozen=True):
    """Print the bare value at a path or, with no path, every path and its value."""

    usage = "get [PATH]"
    example = "get table.phase"

    path: ValuePath = ""

    def read(self, reader: Reader) -> Plain | dict[str, Plain]:
        state = self.state(reader)
        if not self.path:
            return all_values(state)
        if (value := value_at(state, self.path)) is None:
            raise no_path(state, self.path)
        return value

    def blocks(self, answer: Plain | dict[str, Plain]) -> Iterator[Block]:
        if isinstance(answer, dict):
            yield from (Verbatim(f"{path} {shown(value)}") for path, value in answer.items())
        else:
            yield Verbatim(shown(answer))
