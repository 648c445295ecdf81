"""Runs of entries on one line: from one point through another, or a whole session or scene."""

from collections.abc import Sequence
from typing import Literal

from ...domain.common.scenes import EndScene, EndSession, SceneStarted, SessionStarted, StartSession
from ...domain.core.errors import BadInput
from ...domain.core.state import Story
from ...domain.entries import Entry
from ...projections.narration import Step
from .reader import Position, Reader

Part = Literal["session", "scene"]


def part_started(entry: Entry) -> Part | None:
    """What an entry is the start of, if anything."""
    if any(isinstance(event, SessionStarted) for event in entry.events):
        return "session"
    return "scene" if any(isinstance(event, SceneStarted) for event in entry.events) else None


def whole_part(reader: Reader, start: Position) -> list[Step]:
    """A session or a scene, from the entry that starts it to its end.

    What is entered between `session end` and the next start belongs to no session. A scene that
    goes on into the next session does not own the entries that end the one and start the other.
    """
    first = reader.step(start)
    if not (part := part_started(first.entry)):
        raise BadInput(
            f"#{first.entry.number} starts no session or scene, so it cannot go with whole. "
            "Name session:N or scene:N, or give the last entry with through=."
        )
    run, ending = [first], EndSession if part == "session" else EndScene
    for step in reader.steps(start=start.length):
        if _open(part, step.after.story) != _open(part, first.after.story):
            return [*run, step] if isinstance(step.entry.command, ending) else run
        if not isinstance(step.entry.command, StartSession | EndSession):
            run.append(step)
    return run


def _open(part: Part, story: Story) -> int | None:
    """The number of the session or scene that is open."""
    if part == "session":
        return story.session if story.in_session else None
    return story.scene if story.phase == "scene" else None


def through(reader: Reader, start: Position, end: Position) -> list[Step]:
    """The entries from the one at `start` through the one at `end`."""
    first, last = reader.step(start).entry.number, reader.step(end).entry.number
    if end.length < start.length:
        raise BadInput(f"#{last} comes before #{first}. Name the earlier entry first.")
    return list(reader.steps(end, start.length - 1))


def run_name(numbers: Sequence[int]) -> str:
    """`#5`, or `8 entries (#5 to #12)`."""
    if len(numbers) == 1:
        return f"#{numbers[0]}"
    return f"{len(numbers):,} entries (#{numbers[0]} to #{numbers[-1]})"


def place_name(after: int) -> str:
    return f"after #{after}" if after else "to the start"
