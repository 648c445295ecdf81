"""`log`: the entries, with filters."""

from collections.abc import Iterator
from typing import Annotated

from ...domain.core.blocks import Block, paragraph
from ...domain.notation.deferred_fields import Deferred, Point, Someone
from ...domain.registry import registry_of
from ...ledger.queries.log import log
from ...ledger.queries.reader import Reader
from ...projections.narration import Narration
from ...projections.prose import entry_lines
from ...projections.selection import Selection, kinds, number_range, types_of_kind
from .base import Listing, find_character


class Log(Listing, frozen=True):
    """List the entries. `scene` and `session` take a number or a range, and `kind` a verb."""

    usage = "log"
    example = "log --character mara --scene 1-3"

    character: Someone = ""
    kind: Annotated[str, Deferred(lambda scope: kinds(registry_of(scope.state)))] = ""
    scene: str = ""
    session: str = ""
    text: str = ""
    at: Point = ""

    def read(self, reader: Reader) -> list[Narration]:
        end = reader.resolve(self.at)
        selection = Selection(
            find_character(reader, self.character, self.at) if self.character else None,
            types_of_kind(reader.games, self.kind) if self.kind else frozenset(),
            number_range(self.scene) if self.scene else None,
            number_range(self.session) if self.session else None,
            self.text,
        )
        return log(reader, selection, end, self.last)

    def blocks(self, answer: list[Narration]) -> Iterator[Block]:
        for entry in answer:
            yield from entry_lines(entry)
        if not answer:
            yield paragraph("There are no such entries.")
