"""The one filter between the record and the players."""

from msgspec.structs import replace

from ..domain.core.commands import Command
from ..domain.entries import Entry


class Withheld(Command, frozen=True):
    """Stands in for a command that holds a secret."""

    usage = "entry"


def public(entry: Entry) -> Entry | None:
    """What players may see of an entry: all, its public events, or nothing."""
    events = tuple(event for event in entry.events if not event.secret)
    if not events:
        return None
    if len(events) == len(entry.events) and not entry.secret:
        return entry
    command = Withheld(story="" if entry.secret else entry.command.story)
    return replace(entry, command=command, events=events, dice=(), secret=False)


def exposes(old: Entry | None, new: Entry) -> bool:
    """Whether an entry, or its new version, would show players something that was hidden."""
    told = old.events if old else ()
    if any(event.discloses and not event.secret and event not in told for event in new.events):
        return True
    if old is None:
        return False
    hidden = {type(event) for event in old.events if event.secret}
    hidden -= {type(event) for event in new.events if event.secret}
    unveiled = hidden and type(old.command) is type(new.command) and public(new) is new
    return bool(old.secret and not new.secret) or bool(unveiled)
