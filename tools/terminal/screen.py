"""Writing to a terminal. Users' text is never markup, and never a control code."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, TextIO

import msgspec

from ...projections.prose import Line, Role
from .progress_bar import BAR

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LABEL = re.compile(r" *(#[0-9]+  )?(was  |now  |Note: |Usage: +|Example: )?")
_STYLES: dict[Role, str] = {
    "head": "bold",
    "story": "italic",
    "numbers": "cyan",
    "warning": "yellow",
    "notice": "dim",
    "problem": "red",
}
_MOST_SEGMENTS = 24
_PIPE_WIDTH = 200


def safe(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def segments(filled: int | None, size: int, most: int = _MOST_SEGMENTS) -> str:
    """`●●○○`; nothing where there are too many to count by eye."""
    if not 0 < size <= most:
        return ""
    if filled is None:
        return "◌" * size
    filled = max(0, min(size, filled))
    return "●" * filled + "○" * (size - filled)


def wrapped(text: str, width: int, *, changes: bool = False) -> str:
    """Text that hangs below its label. A line of `changes` breaks between them where it can."""
    label = _LABEL.match(text)
    hanging = label.end() if label else 0
    if changes:
        parts = text[hanging:].split("    ")
        whole = (it.replace(" ", "\0") if hanging + 2 + len(it) <= width else it for it in parts)
        text = text[:hanging] + "    ".join(whole)
        hanging += 2 * (": " in parts[0])  # they stay under their owner's name
    filled = textwrap.fill(text, width, subsequent_indent=" " * hanging, break_on_hyphens=False)
    return filled.replace("\0", " ")


def local_time(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"


class Screen:
    """Standard output or, with `errors`, standard error."""

    def __init__(self, *, errors: bool = False) -> None:
        self._errors = errors

    @property
    def stream(self) -> TextIO:
        return sys.stderr if self._errors else sys.stdout

    @property
    def is_terminal(self) -> bool:
        return self.stream.isatty()

    @property
    def _has_colour(self) -> bool:
        wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return wanted and self.is_terminal

    def _echo(self, text: str) -> None:
        if self.is_terminal:
            BAR.make_way()
        self.stream.write(text + "\n")
        self.stream.flush()

    def _console(self) -> "Console":
        """All colour goes through rich, which also knows how to colour Windows' old console."""
        from rich.console import Console

        terminal = self.is_terminal
        if terminal:
            BAR.make_way()
        return Console(
            file=self.stream,
            width=shutil.get_terminal_size().columns if terminal else _PIPE_WIDTH,
            force_terminal=terminal,
            color_system="auto" if self._has_colour else None,
        )

    def say(self, text: str = "", role: Role = "text", indent: int = 0) -> None:
        self.lines(Line(role, each, indent) for each in text.split("\n"))

    def lines(self, lines: Iterable[Line]) -> None:
        terminal = self.is_terminal
        console = self._console() if self._has_colour else None
        width = shutil.get_terminal_size().columns if terminal else 0
        for line in lines:
            text = " " * line.indent + safe(line.text)
            if 30 < width < len(text):
                text = wrapped(text, width, changes=line.role == "numbers")
            if console and line.role in _STYLES:
                BAR.make_way()
                console.out(text, style=_STYLES[line.role], highlight=False)
            else:
                self._echo(text)

    def plain(self, lines: Iterable[str]) -> None:
        """Lines that another program may read, so never wrapped or coloured."""
        for line in lines:
            self._echo(safe(line))

    def document(self, chunks: Iterable[bytes]) -> None:
        """A file's contents, in whole characters: exact for a pipe, made safe for a terminal."""
        self.stream.flush()
        terminal = self.is_terminal
        for chunk in chunks:
            if terminal:
                BAR.make_way()
                self.stream.write(safe(chunk.decode("utf-8-sig").replace("\r\n", "\n")))
            else:
                self.stream.buffer.write(chunk)
        self.stream.flush()

    def json(self, data: object) -> None:
        self._echo(msgspec.json.encode(data, enc_hook=str).decode())

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[str]], title: str = "") -> None:
        """A table, with its first column in bold. Empty `headers` leave out the heading row."""
        from rich import box
        from rich.segment import Segment, Segments
        from rich.table import Table
        from rich.text import Text

        if title:
            self.say(title, "head")
        table = Table(box=box.SIMPLE_HEAD, show_header=any(headers), show_edge=False)
        for index, header in enumerate(headers):
            style = "" if index else "bold"
            table.add_column(Text(safe(header)), style=style, header_style="dim", overflow="fold")
        for row in rows:
            table.add_row(*(Text(safe(cell)) for cell in row))
        console, drawn = self._console(), []
        for line in console.render_lines(table, pad=False):
            # Without the spaces that fill its last cell.
            length = Segment("".join(part.text for part in line).rstrip()).cell_length
            drawn += [*Segment.adjust_line_length(line, length), Segment.line()]
        console.print(Segments(drawn))
