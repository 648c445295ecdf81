"""The branches as a tree to draw: where each leaves another, and a few stops along it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from ...domain.common.scenes import SceneStarted, SessionStarted
from ...domain.entries import Entry
from ...ledger.queries.branches import BranchInfo, branches
from ...ledger.queries.reader import Reader

_MOST_STOPS = 16  # on one branch, beside its forks and its head


class Stop(NamedTuple):
    length: int  # of the line, up to and including the entry
    number: int
    label: str


@dataclass
class BranchNode:
    info: BranchInfo
    start: int  # how many entries of its line it took from `stem`
    end: int
    stem: "BranchNode | None" = None
    stops: list[Stop] = field(default_factory=list)
    shoots: list["BranchNode"] = field(default_factory=list)


def branch_nodes(reader: Reader) -> list[BranchNode]:
    """The first branch, then each after the one that it leaves."""
    found: dict[str, BranchNode] = {}
    for info in branches(reader):
        end = reader.branches[info.name].length
        node = found[info.name] = BranchNode(info, 0, end)
        if info.parent:  # never so for players, who know of one branch
            stem = found[info.parent]
            # Either line may have been wound back since, to before the fork.
            node.start = min(reader.forks[info.name].at.length, end, stem.end)
            while stem.stem and node.start <= stem.start:
                stem = stem.stem
            node.stem = stem
            stem.shoots.append(node)
    ordered, waiting = [], list(found.values())[:1]
    while waiting:
        node = waiting.pop()
        node.stops = _stops(reader, node)
        ordered.append(node)
        waiting += sorted(node.shoots, key=lambda fork: fork.start)
    return ordered


def _starts(entry: Entry) -> Iterator[tuple[str, str]]:
    for event in entry.events:
        if isinstance(event, SessionStarted | SceneStarted):
            kind = "Session" if isinstance(event, SessionStarted) else "Scene"
            name = f"{kind} {event.number}"
            yield kind, f"{name} · {event.title}" if event.title else name


def _stops(reader: Reader, node: BranchNode) -> list[Stop]:
    """Its head and its forks; its sessions and then its scenes, as far as there is room."""
    forks = {fork.start for fork in node.shoots}
    needed: list[Stop] = []
    others: dict[str, list[Stop]] = {"Session": [], "Scene": []}
    line = reader.backwards(reader.branches[node.info.name])
    for position, entry in takewhile(lambda placed: placed[0].length > node.start, line):
        kind, label = next(_starts(entry), ("", ""))
        if not needed or position.length in forks:
            needed.append(Stop(position.length, entry.number, label))
        elif kind:
            others[kind].append(Stop(position.length, entry.number, label))
    stops = others["Session"] + others["Scene"]
    if len(stops) > _MOST_STOPS:
        stops = others["Session"] or stops
    return sorted(needed + stops[:: len(stops) // (_MOST_STOPS + 1) + 1])
