"""The full chronicle in Markdown, and the pieces that the other Markdown formats share."""

import re
from collections.abc import Iterable, Iterator

from ...ledger.queries.reader import Reader
from ...projections.narration import Narration, Step, narrate
from ...projections.timeline import Scene, Timeline
from .source import ExportSource, Filters
from .text import arrows, printable

# CommonMark's marks, and Obsidian's: tags, comments, highlights, mathematics and block ids.
_MARKS = re.compile(r"[\\`*_\[\]<|~$^]|&(?=#?\w+;)|#(?![0-9]+\b(?![-/]))|%(?=%)|=(?==)")
_OPENERS = re.compile(r"^(?:[0-9]+(?=[.)](?:\s|$))|(?=[-+=>:]))")


def escaped(text: str) -> str:
    """One line of a user's text, which then reads as it was typed."""
    text = printable(" ".join(text.split()))
    return _OPENERS.sub(r"\g<0>\\", _MARKS.sub(r"\\\g<0>", text), count=1)


def quoted(story: str, indent: str = "") -> str:
    lines = "  \n".join(f"{indent}> {escaped(line)}" for line in story.split("\n"))
    return re.sub(r"(?m)  \n( *>) +$", r"\n\1", lines) + "\n"


def item(narration: Narration) -> str:
    """An entry as an item of a list."""
    number, secret = f"**#{narration.number}**", " **(secret)**" if narration.secret else ""
    if narration.only_story():
        return f"- > {number}{secret}{quoted(narration.story, '  ').removeprefix('  >')}"
    lines = [f"- {number} {escaped(narration.text)}{secret}"]
    lines += [f"  *{escaped(arrows(line))}*" for line in narration.numbers()]
    return "  \n".join(lines) + "\n" + (quoted(narration.story, "  ") if narration.story else "")


def scene_text(scene: Scene, steps: Iterable[Step], level: int) -> Iterator[str]:
    yield f"\n{'#' * level} {escaped(scene.heading)}\n\n" if scene.kind else "\n"
    if scene.kind and scene.date:
        yield f"*{escaped(scene.date)}*\n\n"
    yield from (item(narrate(step)) for step in steps)


def backstory(timeline: Timeline) -> str:
    lines = [
        f"- **{escaped(it.due)}:** {escaped(it.name)}{' **(secret)**' if it.secret else ''}\n"
        + (quoted(it.description, "  ") if it.description else "")
        for it in timeline.backstory()
    ]
    return "\n## Backstory\n\n" + "".join(lines) if lines else ""


def banner(warning: str) -> str:
    return f"> **{warning}**\n\n" if warning else ""


def write(reader: Reader, filters: Filters) -> Iterator[str]:
    source = ExportSource(reader, filters)
    yield f"{banner(source.warning())}# {escaped(source.title)}\n\n{escaped(source.extent)}\n"
    yield backstory(source.timeline)
    for session, scene, steps in source.timeline.walk():
        if scene is session.scenes[0]:
            yield f"\n## {escaped(session.heading)}\n\n*{session.day}*\n"
        yield from scene_text(scene, steps, 3)
    yield f"\n---\n\nSeal: `{reader.seal}`\n"
