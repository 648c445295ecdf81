"""The full chronicle in Markdown, and the pieces that the other Markdown formats share."""

from collections.abc import Iterable, Iterator

from ...ledger.queries.reader import Reader
from ...projections.changes import differences
from ...projections.narration import Step, narrate_briefly
from ...projections.timeline import Scene, Timeline
from .emphasis import in_markdown
from .markdown_text import escaped, quoted
from .source import ExportSource, Filters
from .text import arrows


def item(step: Step) -> str:
    """An entry as an item of a list."""
    narration = narrate_briefly(step, differences(step.before, step.after))
    story = narration.story and quoted(narration.story, "  ", markdown=in_markdown(step.entry))
    number, secret = f"**#{narration.number}**", " **(secret)**" if narration.secret else ""
    if narration.only_story():
        return f"- > {number}{secret}{story.removeprefix('  >')}"
    lines = [f"- {number} {escaped(narration.text)}{secret}"]
    lines += [f"  *{escaped(arrows(line))}*" for line in narration.numbers()]
    return "  \n".join(lines) + "\n" + story


def scene_text(scene: Scene, steps: Iterable[Step], level: int) -> Iterator[str]:
    yield f"\n{'#' * level} {escaped(scene.heading)}\n\n" if scene.kind else "\n"
    if scene.kind and scene.date:
        yield f"*{escaped(scene.date)}*\n\n"
    yield from map(item, steps)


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
            yield f"\n## {escaped(session.heading)}\n"
            yield f"\n*{session.day}*\n" if session.day else ""
        yield from scene_text(scene, steps, 3)
    yield f"\n---\n\nSeal: `{reader.seal}`\n"
