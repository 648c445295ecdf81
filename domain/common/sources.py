"""What has been imported. It is noted on the line, so undo and branches carry it like the rest."""

import re
from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput
from ..core.events import Event
from ..core.field_types import ParsedText
from ..core.names import sentence
from ..core.state import Names, Source, State


def _digest(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{16}", text.lower()):
        raise BadInput(f'"{text[:80]}" is not a digest, which has 16 hexadecimal digits.')
    return text.lower()


class SourceNoted(Event, frozen=True, tag="core.source-noted"):
    name: str
    digests: tuple[str, ...]

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        return replace(state, sources=(*state.sources, Source(self.name, self.digests)))

    def narrate(self, names: Names) -> str:
        return sentence(f"What follows is imported from {self.name}")


class NoteSource(Command, frozen=True, tag="core.source"):
    """Note what was taken from a file, so that it is not taken twice. `import` enters this."""

    usage = "source NAME DIGESTS"
    example = "source party.csv 9f86d081884c7d65"

    name: str
    digests: tuple[Annotated[str, ParsedText(_digest)], ...]

    @classmethod
    def offered(cls, state: State) -> bool:
        return False

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        # A file's name can give away as much as its content.
        yield SourceNoted(self.name, self.digests, secret=True)
