"""The branch tree as SVG: a row for each branch, along the length of its line."""

from collections.abc import Iterator

from ....domain.core.names import counted
from ..branch_tree import Limb
from .markup import text

_ROW = 64  # pixels


def _caption(limb: Limb) -> str:
    info = limb.info
    fork = f"#{info.forked_at}" if info.forked_at else "the start"
    parts = [f"leaves {info.parent} after {fork}"] if info.parent else []
    parts.append(counted(limb.end - limb.start, "entry", "entries"))
    if info.working:
        parts.append("this page")
    if info.published:
        parts.append("players see this")
    return " · ".join(parts)


def _shapes(tree: list[Limb]) -> Iterator[str]:
    longest = max(limb.end for limb in tree) or 1
    rows = {limb.info.name: index * _ROW + _ROW // 2 for index, limb in enumerate(tree)}

    def x(length: int) -> str:
        return f"{2 + 96 * length / longest:.2f}%"

    for limb in tree:
        y, start = rows[limb.info.name], x(limb.start)
        yield '<g class="shown">' if limb.info.working else "<g>"
        if limb.stem:
            top = rows[limb.stem.info.name]
            yield f'<line class="fork" x1="{start}" x2="{start}" y1="{top}" y2="{y}"/>'
        yield f'<line x1="{start}" x2="{x(limb.end)}" y1="{y}" y2="{y}"/>'
        for stop in limb.stops:
            yield (
                f'<circle cx="{x(stop.length)}" cy="{y}" r="4">'
                f"<title>#{stop.number} {text(stop.label)}</title></circle>"
            )
        yield f'<circle class="head" cx="{x(limb.end)}" cy="{y}" r="6"/></g>'


def drawing(tree: list[Limb]) -> str:
    names = "".join(
        f"<li><b>{text(limb.info.name)}</b><small>{text(_caption(limb))}</small></li>"
        for limb in tree
    )
    return (
        f'<section id="branches" style="--row:{_ROW}px"><header><h2>Branches</h2></header>'
        f'<div class="card"><ul>{names}</ul>'
        f'<svg height="{len(tree) * _ROW}" aria-hidden="true">{"".join(_shapes(tree))}</svg>'
        "</div></section>"
    )
