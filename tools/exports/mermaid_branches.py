"""Mermaid's `gitGraph`: the branches, with their sessions, scenes and forks."""

import json
from collections.abc import Iterator

from ...domain.core.errors import BadInput
from ...ledger.queries.reader import MAIN, Reader
from .branch_tree import BranchNode, Stop, branch_nodes
from .mermaid import BRIEF_WARNING, LIMIT, escaped
from .source import EVERYTHING, ExportSource, Filters, refuse_filters
from .text import utf16_length

# In front matter Mermaid reads no entities, and drops what looks like HTML.
_ANGLES = str.maketrans("<>", "‹›")


def _named(node: BranchNode) -> str:
    # Mermaid has made the first branch already, under this name.
    return f'"{escaped(node.info.name, 200) if node.stem else MAIN}"'


def _commands(tree: list[BranchNode], *, labels: bool) -> Iterator[str]:
    ids: set[str] = set()
    order = {node.info.name: index for index, node in enumerate(tree)}
    for node in tree:
        if node.stem:
            yield f"checkout {_named(node)}"
        stops = node.stops
        if not stops or any(fork.start == node.start for fork in node.shoots):
            stops = [Stop(node.start, 0, ""), *stops]
        for stop in stops:
            if not (labels or not stop.label or stop is stops[-1] or _forks(node, stop)):
                continue
            name = f"{stop.number}. {stop.label}" if stop.label else f"entry {stop.number}"
            name = escaped(name if stop.number else "no entry yet" if node.stem else "start", 32)
            while name in ids:  # two commits with one id would be drawn as one
                name += " "
            ids.add(name)
            tagged = stop is stops[-1] and len(tree) > 1 and node.info.published
            yield f'commit id: "{name}"' + (' tag: "players see this"' if tagged else "")
            for fork in _forks(node, stop):
                yield f"branch {_named(fork)} order: {order[fork.info.name]}"
                yield f"checkout {_named(node)}"


def _forks(node: BranchNode, stop: Stop) -> list[BranchNode]:
    return [fork for fork in node.shoots if fork.start == stop.length]


def write(reader: Reader, filters: Filters) -> Iterator[str]:
    refuse_filters(filters, "mermaid-branches draws whole branches")
    tree = branch_nodes(reader)
    secret = len(tree) > 1 or bool(ExportSource(reader, EVERYTHING).warning())
    title = f"{BRIEF_WARNING} · {reader.title}" if secret else reader.title
    config: dict[str, object] = {"titleTopMargin": 50}  # clear of the first branch's tag
    if tree[0].info.name != MAIN:  # the players' one branch, which no command then names
        config["mainBranchName"] = tree[0].info.name
    matter = json.dumps({"title": title, "config": {"gitGraph": config}}, ensure_ascii=False)
    top = f"---\n{matter.translate(_ANGLES)}\n---\ngitGraph\n"
    for labels in (True, False):
        text = top + "".join(f"  {line}\n" for line in _commands(tree, labels=labels))
        if utf16_length(text) <= LIMIT:
            yield text
            return
    raise BadInput(f"{len(tree)} branches are more than Mermaid can draw. To list them: branches")
