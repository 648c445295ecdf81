"""Laying out entries that a question found."""

from collections.abc import Iterable, Iterator

from ...domain.core.blocks import Block, Line
from ...projections.search import Hit

_LONGEST_STORY = 400


def hit_lines(hits: Iterable[Hit]) -> Iterator[Block]:
    for it in hits:
        secrecy = "  [partly secret]" if it.partly else "  [secret]" if it.secret else ""
        first = Line("text", it.text + secrecy, label=f"#{it.number}")
        below = len(first.margin)
        yield first
        if story := " ".join(it.story.split()):
            cut = len(story) > _LONGEST_STORY
            yield Line("story", f"{story[:_LONGEST_STORY]}…" if cut else story, below)
        yield Line("notice", it.place(), below)
