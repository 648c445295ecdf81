"""What players will see of an import, as their own filter finds it."""

from collections import Counter
from collections.abc import Sequence

from ...domain.common.characters import CharacterAdded
from ...domain.common.clocks import ClockAdded
from ...domain.common.house_rules import RulesAdded
from ...domain.common.items import ItemGained, StackChanged
from ...domain.common.lore import Described
from ...domain.common.money import Earned
from ...domain.common.notes import NoteWritten
from ...domain.common.rolls import DiceRolled
from ...domain.common.scenes import SceneStarted, SessionStarted
from ...domain.common.subjects import SubjectAdded
from ...domain.common.time import CalendarSet
from ...domain.core.events import Event
from ...domain.core.names import abridged, counted, listed
from ...domain.entries import Entry
from ...projections.players import public

_NOUNS: dict[type[Event], str] = {
    SessionStarted: "session",
    SceneStarted: "scene",
    NoteWritten: "note",
    DiceRolled: "roll",
    ClockAdded: "clock",
    Described: "description",
    ItemGained: "item",
    StackChanged: "item",
    Earned: "payment",
    CalendarSet: "calendar",
}
_MOST_NAMED = 8


def visible(entries: Sequence[Entry]) -> list[Entry]:
    return [seen for entry in entries if (seen := public(entry))]


def summary(entries: Sequence[Entry]) -> str:
    if not entries:
        return ""
    if not (seen := visible(entries)):
        return "Players will see none of it."
    events = [event for entry in seen for event in entry.events]
    counts = Counter(_NOUNS[type(event)] for event in events if type(event) in _NOUNS)
    parts = [counted(count, noun) for noun, count in counts.items()]
    parts += (f"the {it.game.title()} rules" for it in events if isinstance(it, RulesAdded))
    names = [it.name for it in events if isinstance(it, CharacterAdded | SubjectAdded)]
    names = abridged(names, _MOST_NAMED, "other name")
    what = listed([*parts, *names]) or counted(len(seen), "entry", "entries")
    return f"Players will see {what}."
