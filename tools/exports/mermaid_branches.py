"""Mermaid's `gitGraph`: the branches, with their sessions, scenes and forks."""

import json
from collections.abc import Iterator

from ...domain.core.errors import BadInput
from ...ledger.queries.reader import MAIN, Reader
from .branch_tree import Limb, Stop, limbs
from .mermaid import BRIEF_WARNING, LIMIT, escaped, size
from .source import EVERYTHING, ExportSource, Filters, refuse_filters


def _named(limb: Limb) -> str:
    # Mermaid has made the first branch already, under this name.
    return f'"{escaped(limb.info.name, 200) if limb.stem else MAIN}"'


def _commands(tree: list[Limb], *, labels: bool) -> Iterator[str]:
    ids: set[str] = set()
    order = {limb.info.name: index for index, limb in enumerate(tree)}
    for limb in tree:
        if limb.stem:
            yield f"checkout {_named(limb)}"
        stops = limb.stops
        if not stops or any(shoot.start == limb.start for shoot in limb.shoots):
            stops = [Stop(limb.start, 0, ""), *stops]
        for stop in stops:
            if not (labels or not stop.label or stop is stops[-1] or _shoots(limb, stop)):
                continue
            name = f"{stop.number}. {stop.label}" if stop.label else f"entry {stop.number}"
            name = escaped(name if stop.number else "no entry yet" if limb.stem else "start", 32)
            while name in ids:  # two commits with one id would be drawn as one
                name += " "
            ids.add(name)
            tagged = stop is stops[-1] and len(tree) > 1 and limb.info.published
            yield f'commit id: "{name}"' + (' tag: "players see this"' if tagged else "")
            for shoot in _shoots(limb, stop):
                yield f"branch {_named(shoot)} order: {order[shoot.info.name]}"
                yield f"checkout {_named(limb)}"


def _shoots(limb: Limb, stop: Stop) -> list[Limb]:
    return [shoot for shoot in limb.shoots if shoot.start == stop.length]


def write(reader: Reader, filters: Filters) -> Iterator[str]:
    refuse_filters(filters, "mermaid-branches draws whole branches")
    tree = limbs(reader)
    secret = len(tree) > 1 or bool(ExportSource(reader, EVERYTHING).warning())
    title = f"{BRIEF_WARNING} · {reader.title}" if secret else reader.title
    config: dict[str, object] = {"titleTopMargin": 50}  # clear of the first branch's tag
    if tree[0].info.name != MAIN:  # the players' one branch, which no command then names
        config["mainBranchName"] = tree[0].info.name
    matter = json.dumps({"title": title, "config": {"gitGraph": config}}, ensure_ascii=False)
    top = f"---\n{matter}\n---\ngitGraph\n"
    for labels in (True, False):
        text = top + "".join(f"  {line}\n" for line in _commands(tree, labels=labels))
        if size(text) <= LIMIT:
            yield text
            return
    raise BadInput(f"{len(tree)} branches are more than Mermaid can draw. To list them: branches")
