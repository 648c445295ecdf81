"""Notes, whose text is their entry's story, and the record of a waiver."""

from collections.abc import Iterator

from ..core.commands import Command, DecisionContext
from ..core.events import Event
from ..core.field_types import Who
from ..core.names import counted, sentence
from ..core.state import Names


class NoteWritten(Event, frozen=True, tag="core.note-written"):
    who: Who | None = None

    def narrate(self, names: Names) -> str:
        return "A note." if self.who is None else sentence(f"A note on {names(self.who)}")


class RulesWaived(Event, frozen=True, tag="core.rules-waived"):
    rules: tuple[str, ...]
    reason: str

    def narrate(self, names: Names) -> str:
        return sentence(f"The GM waives {counted(len(self.rules), 'rule')}: {self.reason}")


class WriteNote(Command, frozen=True, tag="core.note"):
    """Write down anything, about a character or the table."""

    usage = "note [WHO]"
    example = "note secret -- The harbourmaster is in their pay."
    by_players = True
    needs_story = True
    for_retired = True

    who: Who | None = None
    secret: bool = False

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield NoteWritten(self.who, secret=self.secret)
