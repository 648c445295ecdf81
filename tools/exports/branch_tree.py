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
class Limb:
    info: BranchInfo
    start: int  # how many entries of its line it took from `stem`
    end: int
    stem: "Limb | None" = None
    stops: list[Stop] = field(default_factory=list)
    shoots: list["Limb"] = field(default_factory=list)


def limbs(reader: Reader) -> list[Limb]:
    """The first branch, then each after the one that it leaves."""
    found: dict[str, Limb] = {}
    for info in branches(reader):
        end = reader.branches[info.name].length
        limb = found[info.name] = Limb(info, 0, end)
        if info.parent:  # never so for players, who know of one branch
            stem = found[info.parent]
            # Either line may have been wound back since, to before the fork.
            limb.start = min(reader.forks[info.name].at.length, end, stem.end)
            while stem.stem and limb.start <= stem.start:
                stem = stem.stem
            limb.stem = stem
            stem.shoots.append(limb)
    ordered, waiting = [], list(found.values())[:1]
    while waiting:
        limb = waiting.pop()
        limb.stops = _stops(reader, limb)
        ordered.append(limb)
        waiting += sorted(limb.shoots, key=lambda shoot: shoot.start)
    return ordered


def _starts(entry: Entry) -> Iterator[tuple[str, str]]:
    for event in entry.events:
        if isinstance(event, SessionStarted | SceneStarted):
            kind = "Session" if isinstance(event, SessionStarted) else "Scene"
            name = f"{kind} {event.number}"
            yield kind, f"{name} · {event.title}" if event.title else name


def _stops(reader: Reader, limb: Limb) -> list[Stop]:
    """Its head and its forks; its sessions and then its scenes, as far as there is room."""
    forks = {shoot.start for shoot in limb.shoots}
    needed: list[Stop] = []
    others: dict[str, list[Stop]] = {"Session": [], "Scene": []}
    line = reader.backwards(reader.branches[limb.info.name])
    for position, entry in takewhile(lambda placed: placed[0].length > limb.start, line):
        kind, label = next(_starts(entry), ("", ""))
        if not needed or position.length in forks:
            needed.append(Stop(position.length, entry.number, label))
        elif kind:
            others[kind].append(Stop(position.length, entry.number, label))
    stops = others["Session"] + others["Scene"]
    if len(stops) > _MOST_STOPS:
        stops = others["Session"] or stops
    return sorted(needed + stops[:: len(stops) // (_MOST_STOPS + 1) + 1])
