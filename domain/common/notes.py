"""Notes, whose text is their entry's story, and the record of a waiver."""

from collections.abc import Iterator
from typing import Annotated, Literal

from ..core.commands import Command, DecisionContext
from ..core.errors import Refusal
from ..core.events import Event, Whisper
from ..core.field_types import AnySubject, Seat, Switch
from ..core.names import counted, sentence
from ..core.state import Names


class NoteWritten(Whisper, frozen=True, tag="core.note-written"):
    who: AnySubject | None = None
    markdown: bool = False  # its text is

    outward = True

    def narrate(self, names: Names) -> str:
        text = "A note." if self.who is None else sentence(f"A note on {names(self.who)}")
        return self.whispered(text, names)

    def recap(self, names: Names) -> str:
        return ""


class RulesWaived(Event, frozen=True, tag="core.rules-waived"):
    rules: tuple[str, ...]
    reason: str

    recap_as = "aside"

    def narrate(self, names: Names) -> str:
        return sentence(f"The GM waives {counted(len(self.rules), 'rule')}: {self.reason}")


class OwnSecret(Switch):
    """A `secret` that a player may use too. It then means for them and the GM."""


class Whisperable(Command, frozen=True, kw_only=True):
    """A command for all, for the GM alone, or for the GM and one player."""

    secret: Annotated[bool, OwnSecret()] = False
    to: Seat = ""

    def is_secret(self, ctx: DecisionContext, about: int | None) -> bool:
        if self.to:
            ctx.state.check_seat(self.to)
        if self.to and about is not None and (subject := ctx.state.subject(about)).secret:
            raise Refusal(
                "core.still-secret",
                f"{subject.name} is a secret from all players. Reveal them, or leave out the name.",
            )
        return self.secret or bool(self.to)


class WriteNote(Whisperable, frozen=True, tag="core.note"):
    """Write down anything, about any subject or the table. With `to`, one player sees it.

    With `format=markdown`, as imports write their notes, exports keep its bold and italic text.
    """

    usage = "note [WHO]"
    example = "note secret -- The harbourmaster is in their pay."
    by_players = True
    about_anyone = True
    needs_story = True
    for_retired = True

    who: AnySubject | None = None
    format: Literal["text", "markdown"] = "text"

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        secret = self.is_secret(ctx, self.who)
        yield NoteWritten(self.who, self.format == "markdown", to=self.to, secret=secret)
