"""A line's sessions and scenes, as a table of contents."""

from typing import NamedTuple

from ...domain.common.scenes import SceneStarted, SessionStarted
from ...ledger.queries.reader import Reader
from ...ledger.queries.runs import Part, part_started
from ...projections.narration import iso_time


class Heading(NamedTuple):
    part: Part
    number: int
    title: str
    entry: int  # the one that starts it
    time: str
    length: int  # of the line, up to that entry
    whole: bool  # `whole` on that entry means this part, and not a session that starts with it


def contents(line: Reader) -> list[Heading]:
    """The latest session first, and each followed by its scenes in order."""
    found, scenes = list[Heading](), list[Heading]()
    for position, entry in line.backwards():
        for event in reversed(entry.events):
            if not isinstance(event, SessionStarted | SceneStarted):
                continue
            part: Part = "session" if isinstance(event, SessionStarted) else "scene"
            start = entry.number, iso_time(entry.time), position.length
            heading = Heading(part, event.number, event.title, *start, part_started(entry) == part)
            if part == "session":
                found, scenes = [*found, heading, *scenes[::-1]], []
            else:
                scenes.append(heading)
    return found + scenes[::-1]
