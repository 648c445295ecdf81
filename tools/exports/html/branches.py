"""The branch tree as SVG: a row for each branch, along the length of its line."""

from collections.abc import Iterator

from ....domain.core.names import counted
from ..branch_tree import BranchNode
from .markup import text

_ROW = 64  # pixels


def _caption(node: BranchNode) -> str:
    info = node.info
    fork = f"#{info.forked_at}" if info.forked_at else "the start"
    parts = [f"leaves {info.parent} after {fork}"] if info.parent else []
    parts.append(counted(node.end - node.start, "entry", "entries"))
    if info.working:
        parts.append("this page")
    if info.published:
        parts.append("players see this")
    return " · ".join(parts)


def _shapes(tree: list[BranchNode]) -> Iterator[str]:
    longest = max(node.end for node in tree) or 1
    rows = {node.info.name: index * _ROW + _ROW // 2 for index, node in enumerate(tree)}

    def x(length: int) -> str:
        return f"{2 + 96 * length / longest:.2f}%"

    for node in tree:
        y, start = rows[node.info.name], x(node.start)
        yield '<g class="shown">' if node.info.working else "<g>"
        if node.stem:
            top = rows[node.stem.info.name]
            yield f'<line class="fork" x1="{start}" x2="{start}" y1="{top}" y2="{y}"/>'
        yield f'<line x1="{start}" x2="{x(node.end)}" y1="{y}" y2="{y}"/>'
        for stop in node.stops:
            yield (
                f'<circle cx="{x(stop.length)}" cy="{y}" r="4">'
                f"<title>#{stop.number} {text(stop.label)}</title></circle>"
            )
        yield f'<circle class="head" cx="{x(node.end)}" cy="{y}" r="6"/></g>'


def drawing(tree: list[BranchNode]) -> str:
    names = "".join(
        f"<li><b>{text(node.info.name)}</b><small>{text(_caption(node))}</small></li>"
        for node in tree
    )
    return (
        f'<section id="branches" style="--row:{_ROW}px"><header><h2>Branches</h2></header>'
        f'<div class="card"><ul>{names}</ul>'
        f'<svg height="{len(tree) * _ROW}" aria-hidden="true">{"".join(_shapes(tree))}</svg>'
        "</div></section>"
    )
