"""`why`: the entries that changed a value."""

from collections.abc import Iterator

from ...domain.core.blocks import Block, Line, heading
from ...domain.notation.deferred_fields import Point
from ...ledger.queries.reader import Reader
from ...ledger.queries.why import explain
from ...ledger.writes.checks import ValuePath
from ...projections import why
from ...projections.values import shown
from .base import Review
from .times import when_and_by


class Why(Review, frozen=True):
    """List every entry that changed a value, with who, when, and before and after."""

    usage = "why PATH"
    example = "why table.phase"

    path: ValuePath
    at: Point = ""

    def read(self, reader: Reader) -> why.Why:
        return explain(reader, self.path, reader.resolve(self.at))

    def blocks(self, answer: why.Why) -> Iterator[Block]:
        yield heading(f"{answer.path} is {shown(answer.value)}")
        for it in answer.causes:
            first = Line("text", it.text, label=f"#{it.number}")
            below = len(first.margin)
            yield first
            if it.story:
                yield Line("story", it.story, below)
            yield Line("numbers", f"{shown(it.before)} -> {shown(it.after)}", below)
            yield Line("notice", ", ".join([*_place(it), when_and_by(it.time, it.by)]), below)


def _place(cause: why.Cause) -> Iterator[str]:
    if cause.session:
        yield f"session {cause.session}"
    if cause.scene:
        scene = f"scene {cause.scene}" if cause.phase == "scene" else f"after scene {cause.scene}"
        yield f"{scene} ({cause.scene_title})" if cause.scene_title else scene
