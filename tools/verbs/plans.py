"""`plans`: the scenes that the GM has prepared."""

from collections.abc import Iterator

from ...domain.core.blocks import Block, Line, heading, notice, paragraph
from ...domain.core.names import slug
from ...domain.notation.tokens import quote
from ...ledger.queries.reader import Reader
from ...projections.agenda import PreparedScene, plans
from .base import Question


class Plans(Question, frozen=True):
    """List the scenes that you have prepared and not yet played. Players see none."""

    usage = "plans"
    example = "plans"

    def read(self, reader: Reader) -> tuple[PreparedScene, ...]:
        return plans(self.state(reader))

    def blocks(self, answer: tuple[PreparedScene, ...]) -> Iterator[Block]:
        for it in answer:
            yield heading(it.name)
            facts = (("Goal", it.goal), ("Location", it.location), ("Cast", ", ".join(it.cast)))
            yield from (Line("text", f"{label}: {text}", 2) for label, text in facts if text)
            yield from (Line("story", text, 2) for text in it.prep.splitlines())
        if answer:
            yield notice(f"To play one: scene start plan={quote(slug(answer[0].name))}")
        else:
            yield paragraph("There are no plans to show. To prepare a scene: plan add NAME")
