"""What an answer is made of: lines and tables, which each front end draws in its own way."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

Role = Literal["head", "text", "story", "numbers", "warning", "notice", "problem"]

GAP = "    "  # between the items of a `numbers` line, which wraps there if it can


class Line(NamedTuple):
    """Text that may be wrapped. Its role says what it is, and a front end may colour that."""

    role: Role
    text: str
    indent: int = 0
    label: str = ""  # stands in a column before the text: `#12`, `was`, `now`
    hang: int = 0  # how much further in the text goes on when it wraps

    @property
    def margin(self) -> str:
        """What stands before the text, in plain text."""
        return " " * self.indent + (f"{self.label}  " if self.label else "")


class Verbatim(NamedTuple):
    """A line that a person may copy or a program may read, so never wrapped or coloured."""

    text: str


class Table(NamedTuple):
    """Rows, each named by its first cell. If every header is empty, there is no row of them."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


class Pairs(NamedTuple):
    """Labels, each with its value."""

    rows: Sequence[tuple[str, str]]


Block = Line | Verbatim | Table | Pairs

BLANK = Line("text", "")


def heading(text: str) -> Line:
    return Line("head", text)


def paragraph(text: str) -> Line:
    return Line("text", text)


def notice(text: str) -> Line:
    return Line("notice", text)


def note(warning: str) -> Line:
    return Line("warning", f"Note: {warning}", hang=len("Note: "))


def segments(filled: int | None, size: int, most: int = 24) -> str:
    """`●●○○`; nothing where there are too many to count by eye."""
    if not 0 < size <= most:
        return ""
    if filled is None:
        return "◌" * size
    filled = max(0, min(size, filled))
    return "●" * filled + "○" * (size - filled)


def percent(chance: Fraction) -> str:
    """Rounding never makes an outcome look impossible or certain."""
    text = f"{float(chance):.1%}"
    if 0 < chance < 1:
        text = {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)
    return text.rjust(6)
