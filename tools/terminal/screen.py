"""Writing to a terminal. Users' text is never markup, and never a control code."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, TextIO

import msgspec

from ...domain.core.blocks import GAP, Block, Line, Pairs, Role, Table, Verbatim
from .progress_bar import BAR

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_STYLES: dict[Role, str] = {
    "head": "bold",
    "story": "italic",
    "numbers": "cyan",
    "warning": "yellow",
    "notice": "dim",
    "problem": "red",
}
_PIPE_WIDTH = 200


def safe(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def wrapped(line: Line, width: int) -> str:
    """A line whose text hangs below its start. Numbers break between items where they can."""
    margin, text = line.margin, line.text
    hanging = len(margin) + len(text) - len(text.lstrip(" ")) + line.hang
    if line.role == "numbers":
        room = width - len(margin) - 2
        text = GAP.join(it.replace(" ", "\0") if len(it) <= room else it for it in text.split(GAP))
    filled = textwrap.fill(
        margin + text, width, subsequent_indent=" " * hanging, break_on_hyphens=False
    )
    return filled.replace("\0", " ")


def padded_table(
    headers: Sequence[str], rows: Sequence[Sequence[str]], room: int
) -> list[str] | None:
    """A table just as rich draws it without colour; None if a cell needs more than one line."""
    from rich.cells import cell_len

    cells = [[safe(cell) for cell in row] for row in ([headers, *rows] if any(headers) else rows)]
    widths = [max(map(cell_len, column)) for column in zip_longest(*cells, fillvalue="")]
    width = sum(widths) + 3 * len(widths) - 1
    if width > room or not all(cell.isprintable() for row in cells for cell in row):
        return None
    lines = []
    for row in cells:
        padded = (it + " " * (size - cell_len(it)) for it, size in zip(row, widths, strict=False))
        lines.append(f" {'   '.join(padded)}".rstrip())
    if any(headers):
        lines.insert(1, "─" * width)
    return lines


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

    @property
    def _width(self) -> int:
        return shutil.get_terminal_size().columns if self.is_terminal else _PIPE_WIDTH

    def _echo(self, text: str) -> None:
        if self.is_terminal:
            BAR.hide()
        self.stream.write(text + "\n")
        self.stream.flush()

    def _console(self) -> "Console":
        """All colour goes through rich, which also knows how to colour Windows' old console."""
        from rich.console import Console

        terminal = self.is_terminal
        if terminal:
            BAR.hide()
        return Console(
            file=self.stream,
            width=self._width,
            force_terminal=terminal,
            color_system="auto" if self._has_colour else None,
        )

    def say(self, text: str = "", role: Role = "text") -> None:
        self.draw([Line(role, text)])

    def draw(self, blocks: Iterable[Block]) -> None:
        console = self._console() if self._has_colour else None
        width = shutil.get_terminal_size().columns if self.is_terminal else 0
        for block in blocks:
            match block:
                case Line():
                    self._line(block, console, width)
                case Verbatim(text):
                    self._echo(safe(text))
                case Table(headers, rows):
                    self._table(headers, rows)
                case Pairs(rows):
                    self._table(["", ""], rows)

    def _line(self, line: Line, console: "Console | None", width: int) -> None:
        for part in safe(line.text).split("\n"):
            text = line.margin + part
            if 30 < width < len(text):
                text = wrapped(line._replace(text=part), width)
            if console and line.role in _STYLES:
                BAR.hide()
                console.out(text, style=_STYLES[line.role], highlight=False)
            else:
                self._echo(text)
            if line.label:
                line = line._replace(indent=len(line.margin), label="")

    def document(self, chunks: Iterable[bytes]) -> None:
        """A file's contents, in whole characters: exact for a pipe, made safe for a terminal."""
        self.stream.flush()
        terminal = self.is_terminal
        for chunk in chunks:
            if terminal:
                BAR.hide()
                self.stream.write(safe(chunk.decode("utf-8-sig").replace("\r\n", "\n")))
            else:
                self.stream.buffer.write(chunk)
        self.stream.flush()

    def json(self, data: object) -> None:
        try:
            self._echo(msgspec.json.encode(data, enc_hook=str).decode())
        except UnicodeEncodeError:  # the name of a file need not be Unicode
            import json

            plain = msgspec.to_builtins(data, enc_hook=str)
            self._echo(json.dumps(plain, ensure_ascii=False).encode(errors="replace").decode())

    def _table(self, headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        # Importing rich's tables adds a seventh to the time of `status`, and most need only spaces.
        lines = None if self._has_colour else padded_table(headers, rows, self._width)
        if lines is None:
            self._rich_table(headers, rows)
        else:
            self.draw(map(Verbatim, lines))

    def _rich_table(self, headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        from rich import box
        from rich.segment import Segment, Segments
        from rich.table import Table as RichTable
        from rich.text import Text

        table = RichTable(box=box.SIMPLE_HEAD, show_header=any(headers), show_edge=False)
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
