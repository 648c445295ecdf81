"""An entry as sentences in the game's words, with the values that it changed."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec import Struct

from ..domain.core.events import Whisper
from ..domain.core.state import Names, State
from ..domain.core.verbs import subjects_in
from ..domain.entries import Entry
from .changes import Change, Difference, by_owner, change, changes, is_minor
from .players import public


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
    subjects: tuple[str, ...] = ()  # the places, threads and other subjects that its events name
    whispered: bool = False  # it is for one player and the GM, as its text says

    def only_story(self) -> bool:
        """A note on nobody, whose sentence would say only that it is one."""
        bare = not (self.characters or self.subjects or self.whispered)
        return self.kind == "note" and bool(self.story) and bare

    def numbers(self) -> list[str]:
        """The changes that the sentences do not already tell, as lines."""
        named = (*self.characters, *self.subjects)
        subject = named[0] if self.characters or len(named) == 1 else ""
        return by_owner([change for change in self.changes if not change.minor], subject)


def iso_time(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat()


def sentences(step: Step) -> str:
    names = Names(step.after, step.before)
    first, *rest = step.entry.events
    return " ".join(
        [first.narrate(names), *(event.narrate(names) for event in rest if not event.quiet)]
    )


def cast(entry: Entry) -> list[int]:
    """The subjects that an entry's events name, in order."""
    return list(dict.fromkeys(who for event in entry.events for who in subjects_in(event)))


def narrate(step: Step, found: tuple[Change, ...] | None = None) -> Narration:
    """`found` stands in for the changes, where they are known or not wanted."""
    entry, after = step.entry, step.after
    secret = entry.secret or any(event.secret for event in entry.events)
    seen = public(entry) if secret else entry
    named = [after.subjects[who] for who in cast(entry)]
    return Narration(
        entry.number,
        entry.by,
        iso_time(entry.time),
        entry.command.verb_name(),
        sentences(step),
        entry.command.story,
        changes(step.before, after) if found is None else found,
        tuple(each.name for each in named if each.is_character),
        after.story.session,
        after.story.scene,
        secret,
        any(event.highlight for event in entry.events),
        secret and seen is not None,
        bool(seen and seen.command.story),
        entry.amended_by,
        tuple(each.name for each in named if not each.is_character),
        isinstance(first := entry.events[0], Whisper) and bool(first.to),
    )


def narrate_briefly(step: Step, found: Iterable[Difference]) -> Narration:
    """With only those of the entry's differences that `numbers` shows, which is much quicker."""
    _, before, after, _ = step
    major = (it for it in found if not is_minor(it, before, after))
    return narrate(step, tuple(change(it, before, after) for it in major))
