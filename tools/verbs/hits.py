"""Laying out entries that a question found."""

from collections.abc import Iterable, Iterator

from ...domain.core.blocks import Block, Line
from ...projections.search import Hit

_LONGEST_STORY = 400


def hit_lines(hits: Iterable[Hit]) -> Iterator[Block]:
    for it in hits:
        first = Line(
            "text", f"{it.text}  [secret]" if it.secret else it.text, label=f"#{it.number}"
        )
        below = len(first.margin)
        yield first
        if story := " ".join(it.story.split()):
            cut = len(story) > _LONGEST_STORY
            yield Line("story", f"{story[:_LONGEST_STORY]}…" if cut else story, below)
        yield Line("notice", it.place(), below)
