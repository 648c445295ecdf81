"""Writing to a terminal. Users' text is never markup, and never a control code."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, TextIO

import click
import msgspec

from ...projections.prose import Line, Role
from .bar import BAR

if TYPE_CHECKING:
    from rich.text import Text

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LABEL = re.compile(r" *(#[0-9]+  )?(was  |now  |Note: |Usage: +|Example: )?")
_STYLES: dict[Role, dict[str, Any]] = {
    "head": {"bold": True},
    "story": {"italic": True},
    "numbers": {"fg": "cyan"},
    "warning": {"fg": "yellow"},
    "notice": {"dim": True},
    "problem": {"fg": "red"},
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

    def _echo(self, text: str, colour: bool | None = None) -> None:
        if self.is_terminal:
            BAR.make_way()
        click.echo(text, self.stream, color=colour)

    def say(self, text: str = "", role: Role = "text", indent: int = 0) -> None:
        self.lines(Line(role, each, indent) for each in text.split("\n"))

    def lines(self, lines: Iterable[Line]) -> None:
        terminal = self.is_terminal
        colour = self._has_colour
        width = shutil.get_terminal_size().columns if terminal else 0
        for line in lines:
            text = " " * line.indent + safe(line.text)
            if 30 < width < len(text):
                text = wrapped(text, width, changes=line.role == "numbers")
            if colour and line.role in _STYLES:
                text = click.style(text, **_STYLES[line.role])
            self._echo(text, colour)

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
        from rich.cells import cell_len

        if title:
            self.say(title, "head")
        rows = list(rows)
        cells = [[safe(cell) for cell in row] for row in [headers] * any(headers) + rows]
        widths = [max(map(cell_len, column)) for column in zip_longest(*cells, fillvalue="")]
        width = sum(widths) + 3 * len(widths) - 1
        room = shutil.get_terminal_size().columns if self.is_terminal else _PIPE_WIDTH
        if width > room or not all(cell.isprintable() for row in cells for cell in row):
            self._wrapped_table(headers, rows, room)
            return
        # Most tables fit, and importing rich's own would add a fifth to the time of `status`.
        colour = self._has_colour
        for index, row in enumerate(cells):
            heading = any(headers) and not index
            padded = [c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=False)]
            if colour and not heading:
                padded[0] = click.style(padded[0], bold=True)
            line = f" {'   '.join(padded)}".rstrip()
            self._echo(click.style(line, dim=True) if colour and heading else line, colour)
            if heading:
                self._echo("─" * width)

    def _wrapped_table(self, headers: Sequence[str], rows: list[Sequence[str]], room: int) -> None:
        from rich import box
        from rich.console import Console
        from rich.table import Table

        table = Table(box=box.SIMPLE_HEAD, show_header=any(headers), show_edge=False)
        for index, header in enumerate(headers):
            style = "" if index else "bold"
            table.add_column(_text(header), style=style, header_style="dim", overflow="fold")
        for row in rows:
            table.add_row(*map(_text, row))
        console = Console(file=self.stream, width=room)
        with console.capture() as drawn:
            console.print(table)
        for line in drawn.get().splitlines():
            self._echo(line.rstrip(), console.is_terminal)


def _text(text: str) -> "Text":
    from rich.text import Text

    return Text(safe(text))
