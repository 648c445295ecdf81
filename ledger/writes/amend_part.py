"""Amending a part of an entry: some of its arguments, or its story."""

from contextlib import suppress

from msgspec.structs import replace

from ...domain.core.commands import Command
from ...domain.core.dice import Dice
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.events import Event
from ...domain.engine import decide
from ...domain.notation.arguments import with_arguments
from ...domain.notation.deferred_fields import Point
from ...domain.notation.grammar import command_grammar
from ...domain.notation.tokens import Phrase
from ...domain.notation.usages import Changes
from ...domain.registry import registry_of
from ..queries.reader import Position, Reader
from .corrections import Correction, Plan, amendment, on_this_branch
from .rebuild import Edit
from .writer import Writer, WriteResult


class AmendWith(Correction, frozen=True):
    """Change some of an entry's arguments, given as KEY=VALUE. The rest, its story and dice stay.

    A positional argument goes by its name in the usage, and a sheet's field by its own. An empty
    value, as in `goal=`, takes the argument away. Text after -- replaces the story.
    """

    usage = "amend POINT with CHANGES"
    example = "amend scene:1 with title=Harbour"

    point: Point
    changes: Changes

    def plan(self, writer: Writer, reader: Reader) -> Plan | WriteResult:
        return _plan(writer, reader, self.point, self.changes)


class AmendStory(Correction, frozen=True):
    """Change only an entry's story."""

    usage = "amend POINT"
    example = "amend scene:1 -- Fog lies on the water."
    needs_story = True

    point: Point
    story: str = ""

    def why(self) -> str:
        return self.reason

    def plan(self, writer: Writer, reader: Reader) -> Plan | WriteResult:
        return _plan(writer, reader, self.point, Phrase(story=self.story))


def _plan(writer: Writer, reader: Reader, point: str, changes: Phrase) -> Plan | WriteResult:
    position = on_this_branch(reader, point)
    entry, (old, state) = reader.step(position).entry, reader.command_at(point)
    scope = reader.scope(reader.shortened(position, position.length - 1))
    command, faces = with_arguments(command_grammar(registry_of(state)), old, changes, scope)
    if command == old and not faces:
        return WriteResult(summary=f"#{entry.number} already says that, so nothing was changed.")
    recorded = _reused_events(reader, position) if _same_but_for_story(command, old) else ()
    edit = Edit(writer.complete(command), faces, entry.number, entry, recorded)
    return amendment(writer, reader, position, edit)


def _same_but_for_story(one: Command, other: Command) -> bool:
    return replace(one, story=other.story) == other


def _reused_events(reader: Reader, position: Position) -> tuple[Event, ...]:
    """An entry's events, if it would come out differently when typed anew.

    So a new story on `rules add` does not bring in the numbers of a later release.
    """
    entry, before, *_ = reader.step(position)
    with suppress(BadInput, Refusal):
        dice, recall = Dice(recorded=entry.dice), reader.recall(position)
        if decide(before, entry.command, dice, entry.number, recall).agrees_with(entry):
            return ()
    return entry.events
