"""QR codes for a terminal, whose background may be light or dark."""

import io

import segno
from rich.console import Console

from ...domain.core.blocks import Verbatim
from ..terminal.screen import Screen

_SWAPPED = str.maketrans("█ ▀▄", " █▄▀")
_COLOURS = "#ffffff on #000000"  # exact, since a theme may change what "white" and "black" mean
_GAP = "  "


def print_code(out: Screen, url: str) -> None:
    """A camera needs dark squares on a light ground. Without colour, both ways are printed."""
    text = io.StringIO()
    segno.make_qr(url).terminal(text, compact=True, border=2)
    for_dark = text.getvalue().splitlines()  # its ink is the light squares
    console = Console(file=out.stream)
    if console.color_system and not console.no_color:
        for line in for_dark:
            console.out(line, style=_COLOURS, highlight=False)
        return
    for_light = [line.translate(_SWAPPED) for line in for_dark]
    pairs = [_GAP.join(pair) for pair in zip(for_dark, for_light, strict=True)]
    out.draw(
        map(Verbatim, pairs if len(pairs[0]) <= console.width else [*for_dark, "", *for_light])
    )
    out.say("Scan the one that is dark on light.")
