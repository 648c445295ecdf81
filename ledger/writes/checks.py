"""`expect` and `refused`: the two verbs that check a script, and record nothing."""

import re
from fractions import Fraction
from typing import Annotated, Literal

from ...domain.core.errors import Refusal
from ...domain.core.field_text import split
from ...domain.core.field_types import Scope
from ...domain.core.names import fold
from ...domain.notation.deferred_fields import Deferred, Point
from ...domain.notation.usages import Inner
from ...projections.values import all_values, no_path, shown, value_at
from .writer import HistoryVerb, Writer, WriteResult

_NUMBER = r"[+-]?[0-9]{1,20}(\.[0-9]{1,20}|/[1-9][0-9]{0,19})?"


class CheckFailed(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__("script.check", message)


def _paths(scope: Scope) -> list[str]:
    return list(all_values(scope.state))


ValuePath = Annotated[str, Deferred(_paths)]


def _compared(text: str) -> list[str | Fraction]:
    """A value without its spelling: case is ignored, and 3/2 is 1.5."""
    return [Fraction(each) if re.fullmatch(_NUMBER, each) else each for each in split(fold(text))]


class Expect(HistoryVerb, frozen=True):
    """Fail unless a path has this value. `none` stands for a path that does not exist."""

    usage = "expect PATH VALUE"
    example = "expect table.phase scene"
    by_players = True

    path: ValuePath
    value: str
    at: Point = ""
    as_: Literal["gm", "players"] = "gm"

    def perform(self, writer: Writer) -> WriteResult:
        reader = writer.reader()
        if self.as_ == "players" and not reader.players:
            end = reader.resolve(self.at) if self.at else None
            state = reader.players_view().state(end)
        else:
            state = reader.state(reader.resolve(self.at))
        value = value_at(state, self.path)
        if _compared(shown(value)) == _compared(self.value or "none"):
            return WriteResult(summary=f"{self.path} is {shown(value)}, as expected.")
        if value is None:
            raise CheckFailed(f"Expected {self.value}. {no_path(state, self.path)}")
        raise CheckFailed(f"{self.path} is {shown(value)}, not {self.value}.")


class Refused(HistoryVerb, frozen=True):
    """Fail unless a rule or a conflict refuses the command. A typo is still an error."""

    usage = "refused COMMAND"
    example = "refused redo"
    by_players = True  # the command inside is checked for itself

    command: Inner
