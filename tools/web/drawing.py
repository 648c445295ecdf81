"""Templates, and the little geometry that they need."""

import math
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.runtime import Macro
from msgspec.structs import replace

from ...domain.core.names import counted
from ...domain.core.state import Story
from ...domain.notation.tokens import quote
from ...ledger.queries.reader import Reader
from ...projections.sheets import where
from ...projections.values import Plain, shown
from .served_campaign import Visit, stamp_of
from .subject_links import FILTERS

_MOST_WEDGES = 24
_MOST_KEPT = 1000

_drawn: dict[tuple[str, bytes], str] = {}


def _wedge(start: float, stop: float) -> str:
    """The part of a dial between two fractions of a turn, as an SVG path."""

    def rim(turn: float) -> str:
        return f"{46 * math.sin(turn * math.tau):.2f} {-46 * math.cos(turn * math.tau):.2f}"

    arcs = f"A46 46 0 0 1 {rim((start + stop) / 2)}A46 46 0 0 1 {rim(stop)}"
    return f"M0 0L{rim(start)}{arcs}Z"


def wedges(filled: int | None, size: int) -> list[tuple[str, bool]]:
    """A clock's segments, and whether each is filled. Too many to count are drawn as two."""
    filled = filled or 0
    if size > _MOST_WEDGES:
        return [(_wedge(0, filled / size), True), (_wedge(filled / size, 1), False)]
    return [(_wedge(n / size, (n + 1) / size), n < filled) for n in range(size)]


def _shown(value: Plain | None) -> str:
    return shown(", ".join(map(str, value)) if isinstance(value, list) else value)


def _chance(chance: Fraction) -> str:
    """Rounding never makes an outcome look impossible or certain."""
    text = f"{float(chance):.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(text, text) if 0 < chance < 1 else text


def _where(story: Story) -> str:
    """Without the scene's title, which the page shows as its heading."""
    return where(replace(story, scene_title=""))


def _once(macro: Macro, *arguments: object) -> str:
    """A macro's output, kept: from one entry or one visitor to the next, few cards differ."""
    key = macro.name, msgspec.json.encode(arguments)
    if (drawn := _drawn.get(key)) is None:
        if len(_drawn) >= _MOST_KEPT:
            _drawn.clear()
        drawn = _drawn[key] = macro(*arguments)
    return drawn


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(wedges=wedges, once=_once)
_TEMPLATES.filters |= FILTERS | {"shown": _shown, "counted": counted, "where": _where}
_TEMPLATES.filters["chance"] = _chance
_TEMPLATES.filters["word"] = lambda text: quote(text, always=True)


def draw(template: str, **context: Any) -> str:
    return _TEMPLATES.get_template(template).render(context)


def draw_page(template: str, visit: Visit, reader: Reader, **context: Any) -> str:
    """A whole page. It holds nothing of the link, so all who share a view can share it."""
    state = reader.state()
    return draw(
        template,
        page=template.removesuffix(".html"),
        gm=visit.gm,
        watching=visit.watching,
        me=visit.access.by,
        title=reader.title,
        branch=reader.branch,
        notice=reader.notice,
        character_ids={it.name: it.id for it in state.on_stage()},
        clock_ids={it.name: number for number, it in state.clocks.items()},
        head=reader.token,
        stamp=stamp_of(reader),
        **context,
    )
