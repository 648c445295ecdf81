"""The one filter between the record and the players."""

from collections import Counter
from string import Formatter

from msgspec.structs import replace

from ..domain.common.notes import RulesWaived
from ..domain.core.commands import Command
from ..domain.core.dice import Roll
from ..domain.core.events import Event, MoveTold, Whisper, Worth
from ..domain.core.field_types import AnySubject
from ..domain.core.names import sentence
from ..domain.core.records import Record
from ..domain.core.state import Names
from ..domain.core.trays import Result, result_of, result_through_veil
from ..domain.core.verbs import subject_fields
from ..domain.entries import Entry


class Withheld(Command, frozen=True):
    """Stands in for a command that holds a secret."""

    usage = "entry"


class Wording(Record, frozen=True):
    """A sentence with a name between each two `parts`."""

    parts: tuple[str, ...]
    who: tuple[AnySubject, ...]

    def filled(self, names: Names) -> str:
        gaps = (*map(names, self.who), "")
        text = "".join(part + gap for part, gap in zip(self.parts, gaps, strict=True))
        return text and sentence(text)


class Deed(Event, frozen=True):
    """Stands in for an event behind a veil."""

    who: tuple[AnySubject, ...]
    wording: Wording
    recap_wording: Wording
    deed_worth: Worth
    move: MoveTold | None
    result: Result | None  # of its roll, as far as the sentence tells it

    def narrate(self, names: Names) -> str:
        return self.wording.filled(names)

    def worth(self) -> Worth:
        return self.deed_worth

    def recap(self, names: Names) -> str:
        return self.recap_wording.filled(names)

    def move_told(self) -> MoveTold | None:
        return self.move


class NotableDeed(Deed, frozen=True):
    highlight = True


@result_of.register
def _result(deed: Deed) -> Result | None:
    return deed.result


def public(entry: Entry, seat: str | None = None) -> Entry | None:
    """What players may see of an entry: all, a part, or nothing. A `seat` adds its whispers."""
    if not (entry.secret or any(event.secret for event in entry.events)):
        return entry
    first, *rest = entry.events
    if seat and isinstance(first, Whisper) and first.to == seat:
        return replace(entry, events=(replace(first, secret=False),), secret=False)
    hidden = [event for event in entry.events if event.secret]
    headline = _seen(first, hidden, leads=True)
    if not headline:  # a waiver's reason, like the story, tells what the entry is about
        rest = [event for event in rest if not isinstance(event, RulesWaived)]
    events = tuple(filter(None, (headline, *(_seen(it, hidden, leads=False) for it in rest))))
    if not events:
        return None
    command = Withheld(story=entry.command.story if headline and not entry.secret else "")
    dice = _open_dice(entry, events)
    return replace(entry, command=command, events=events, dice=dice, secret=False)


def _open_dice(entry: Entry, seen: tuple[Event, ...]) -> tuple[Roll, ...]:
    """The dice of a roll made in the open, such as an attack on someone who is veiled."""
    rolls = [(it.secret, found) for it in entry.events if (found := result_of(it))]
    if len(rolls) != 1 or rolls[0][0]:  # the dice of two rolls could not be told apart
        return ()
    whole = rolls[0][1]
    dice = (it for it in entry.dice if it.face and it.purpose.split(" ")[0] == whole.purpose)
    told = next(filter(None, map(result_of, seen)), Result())
    kinds = {die.name for die in told.dice}  # a mask may have taken some away
    return tuple(it for it in dice if told == whole or it.die in kinds)


def _seen(event: Event, hidden: list[Event], *, leads: bool) -> Event | None:
    if event.secret:
        return _deed(event) if event.is_seen(leads=leads) else None
    seen: Event | None = event
    for secret in hidden:
        seen = seen and secret.mask(seen)
    return seen


def _deed(event: Event) -> Deed:
    told, brief = _wording(event, event.deed_template()), _wording(event, event.recap_deed())
    kind = NotableDeed if event.highlight else Deed
    if move := event.move_told():  # with only those whom the deed names
        move = move._replace(roles={k: who for k, who in move.roles.items() if who in told.who})
    return kind(told.who, told, brief, event.worth(), move, result_through_veil(event))


def _wording(event: Event, template: str) -> Wording:
    parts, who = [""], []
    for text, field, _, _ in Formatter().parse(template):
        parts[-1] += text
        if field in subject_fields(type(event)):
            who.append(getattr(event, field))
            parts.append("")
        elif field:
            parts[-1] += str(getattr(event, field))
    return Wording(tuple(parts), tuple(who))


def listener(entry: Entry) -> str:
    """The seat that an entry is whispered to, if any."""
    first = entry.events[0]
    return first.to if isinstance(first, Whisper) else ""


def exposes(old: Entry | None, new: Entry) -> bool:
    """Whether an entry, or its new version, would show players something that was hidden."""
    told = old.events if old else ()
    if any(event.discloses and not event.secret and event not in told for event in new.events):
        return True
    if old is None:
        return False
    if old.secret and listener(new) not in ("", listener(old)):
        return True
    if old.secret and not new.secret:
        return True
    if type(old.command) is not type(new.command):
        return False
    hidden, still_hidden = _kinds(old, secret=True), _kinds(new, secret=True)
    if hidden and not still_hidden:
        return True
    # A part may come into the open while another stays secret.
    return bool((hidden - still_hidden) & (_kinds(new, secret=False) - _kinds(old, secret=False)))


def _kinds(entry: Entry, *, secret: bool) -> Counter[type[Event]]:
    return Counter(type(event) for event in entry.events if event.secret == secret)
