"""An entry as sentences in the game's words, with the values that it changed."""

from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from ..domain.core.commands import Command
from ..domain.core.state import Names, State
from ..domain.core.verbs import subjects_in
from ..domain.entries import Entry
from .changes import Change, by_owner, changes


class Step(NamedTuple):
    """An entry where it stands on a line. `length` counts the entries up to and including it."""

    entry: Entry
    before: State
    after: State
    length: int


class Narration(Struct, frozen=True):
    number: int
    by: str
    time: str  # ISO 8601, UTC
    kind: str  # the command's verb
    text: str
    story: str
    changes: tuple[Change, ...]
    characters: tuple[str, ...]  # those that its events name
    session: int  # 0 before the first
    scene: int  # the latest to have started
    secret: bool  # some or all of it is hidden from players
    highlight: bool
    partly: bool = False  # it is secret, but players see some of it
    public_story: bool = False  # it has a story, and players see that
    amended_by: str = ""  # unless only its own author has amended it

    def only_story(self) -> bool:
        """A note on nobody, whose sentence would say only that it is one."""
        return self.kind == "note" and bool(self.story) and not self.characters

    def numbers(self) -> list[str]:
        """The changes that the sentences do not already tell, as lines."""
        subject = self.characters[0] if self.characters else ""
        return by_owner([change for change in self.changes if not change.minor], subject)


def iso_time(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat()


@cache
def verb_name(command: type[Command]) -> str:
    return " ".join(word for word in command.usage.split() if word.islower())


def sentences(step: Step) -> str:
    names = Names(step.after, step.before)
    first, *rest = step.entry.events
    return " ".join(
        [first.narrate(names), *(event.narrate(names) for event in rest if not event.quiet)]
    )


def cast(entry: Entry) -> list[int]:
    """The characters that an entry's events name, in order."""
    return list(dict.fromkeys(who for event in entry.events for who in subjects_in(event)))


def narrate(step: Step) -> Narration:
    entry, after = step.entry, step.after
    secret = entry.secret or any(event.secret for event in entry.events)
    return Narration(
        entry.number,
        entry.by,
        iso_time(entry.time),
        verb_name(type(entry.command)),
        sentences(step),
        entry.command.story,
        changes(step.before, after),
        tuple(after.subjects[who].name for who in cast(entry)),
        after.story.session,
        after.story.scene,
        secret,
        any(event.highlight for event in entry.events),
        secret and not all(event.secret for event in entry.events),
        bool(entry.command.story) and not entry.secret,
        entry.amended_by,
    )
