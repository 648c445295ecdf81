"""What a stretch of play added up to: who was met, what changed hands, who grew, and threads."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ....domain.common.characters import CharacterAdded, SheetEdited
from ....domain.common.giving import ItemGiven
from ....domain.common.items import ItemGained, ItemLost, stack_text
from ....domain.common.lore import Described
from ....domain.common.meters import MeterChanged, MeterSet
from ....domain.common.money import Paid
from ....domain.common.notes import NoteWritten
from ....domain.common.subjects import SubjectAdded
from ....domain.core.names import listed
from ....domain.core.state import Names, State
from ....domain.core.subjects import OPEN, Subject
from ....domain.core.verbs import subjects_in
from ....projections.narration import Step
from ....projections.values import values_of
from ..text import clipped
from .cast_list import copies_grouped, first_few
from .chat_text import marked, plain
from .steps import changed_subjects, recap_rules

_LONGEST_DESCRIPTION = 140
_WRITTEN_ABOUT = (NoteWritten, Described, SheetEdited, SubjectAdded)
_MAKES_A_CHARACTER = (CharacterAdded, ItemGained, MeterSet, SheetEdited, Described)

Thing = tuple[str, bool]  # its name, and whether it is an item rather than a meter


def _of_party(subject: Subject) -> bool:
    return subject.kind == "stash" or (subject.is_character and not subject.npc)


def _is_played(subject: Subject | None) -> bool:
    return bool(subject and subject.is_character and not (subject.npc or subject.retired))


def _holdings(subject: Subject, other: Subject) -> Counter[Thing]:
    """Without the items that are just the same in `other`, since a stash may have hundreds."""
    counts = (it for it in subject.meters.values() if it.max is None)
    found = Counter({(it.name, False): it.value for it in counts})
    for number, it in subject.items.items():
        if other.items.get(number) is not it:
            found[it.name, True] += it.count
    return found


def _amounts(things: Counter[Thing]) -> str:
    return listed(
        stack_text(name, count) if is_item else f"{count:,} {name}"
        for (name, is_item), count in things.items()
    )


def _line(label: str, parts: Iterable[str]) -> Iterator[str]:
    if text := "; ".join(parts):
        yield f"- **{label}:** {text}"


class Totals:
    """With `who`, only that character's gains are counted."""

    def __init__(self, start: State, who: int | None) -> None:
        self._start, self._who = start, who
        self._joined: dict[int, Subject] = {}
        self._left: dict[int, Subject] = {}
        self._met: dict[int, None] = {}
        self._described: set[int] = set()  # in this stretch, and so in its scenes
        self._things: dict[str, dict[int, Counter[Thing]]] = {"Gained": {}, "Spent": {}, "Lost": {}}
        self._given: dict[tuple[int, int], Counter[Thing]] = {}
        self._growth: dict[int, dict[str, str]] = {}
        self._threads: dict[int, None] = {}
        self._in_the_making: set[int] = set()  # what they are given now, they have always had

    def add(self, step: Step) -> None:
        first = step.entry.events[0]
        if isinstance(first, CharacterAdded):
            self._in_the_making.add(first.who)
        elif not isinstance(first, _MAKES_A_CHARACTER):
            self._in_the_making.clear()
        if isinstance(first, CharacterAdded | Described) and step.entry.command.story:
            self._described.add(first.who)
        self._add_events(step)
        self._add_party(step)
        for old, new in changed_subjects(step):
            if new.kind == "thread" and old.status != new.status:
                self._threads[new.id] = None
            if _of_party(new) and new.id not in self._in_the_making and self._who in (None, new.id):
                self._add_things(step, old, new)
                self._add_growth(step, new)

    def _add_party(self, step: Step) -> None:
        """Who came and went. The party's first members are no news."""
        for who in step.after.subjects.unshared(step.before.subjects):
            old, new = step.before.subjects.get(who), step.after.subjects.get(who)
            if not new or _is_played(old) == _is_played(new) or self._who not in (None, who):
                continue
            now, undone = (
                (self._joined, self._left) if _is_played(new) else (self._left, self._joined)
            )
            if not undone.pop(who, None) and self._start.seats():
                now[who] = new

    def _add_events(self, step: Step) -> None:
        names, first = Names(step.after, step.before), step.entry.events[0]
        meets = first.worth() != "setup" and not isinstance(first, _WRITTEN_ABOUT)
        for event in step.entry.events:
            named = list(map(step.after.subject, subjects_in(event)))
            for it in named:
                if it.npc and meets and not it.offstage:
                    self._met[it.id] = None
                if it.kind == "thread" and it.id not in step.before.subjects:
                    self._threads[it.id] = None
            if named and not named[0].npc and (text := event.growth(names)):
                self._grew(named[0].id, text)
            if isinstance(event, ItemGiven):
                self._gave(event.who, event.to, (event.name, True), event.count)
            elif isinstance(event, Paid):
                for to in event.to:
                    self._gave(event.who, to, (event.meter, False), event.amount)

    def _gave(self, giver: int, to: int, thing: Thing, count: int) -> None:
        self._given.setdefault((giver, to), Counter())[thing] += count

    def _grew(self, who: int, text: str) -> None:
        """`Melee 3` takes the place of `Melee 2`."""
        self._growth.setdefault(who, {})[re.sub("[0-9]+", "", text)] = text

    def _add_things(self, step: Step, old: Subject, new: Subject) -> None:
        first = step.entry.events[0]
        if isinstance(first, ItemGiven | MeterSet) or (isinstance(first, Paid) and first.to):
            return
        was, now = _holdings(old, new), _holdings(new, old)
        gone = "Lost" if isinstance(first, ItemLost | MeterChanged) else "Spent"
        for label, things in (("Gained", now - was), (gone, was - now)):
            if things and first.worth() != "setup" and old.meters.keys() <= new.meters.keys():
                self._things[label].setdefault(new.id, Counter()).update(things)

    def _add_growth(self, step: Step, subject: Subject) -> None:
        if not (growth := recap_rules(step.after, subject).growth):
            return
        before, after = values_of(step.before, subject.id), values_of(step.after, subject.id)
        if before.get(("conditions",)) != after.get(("conditions",)):
            return  # a condition's shift does not last
        for key, label in growth.items():
            was, now = before.get(key), after.get(key)
            if isinstance(was, int) and isinstance(now, int) and now > was:
                self._grew(subject.id, f"{label} {now}")
            elif isinstance(was, tuple) and isinstance(now, tuple):
                for member in (it for it in now if it not in was):
                    self._grew(subject.id, f"{member} ({label})")

    def lines(self, end: State) -> Iterator[str]:
        yield from _line("Joined", (_named(it, it.name) for it in self._joined.values()))
        yield from _line("Left", (_named(it, it.name) for it in self._left.values()))
        yield from _line("Met", self._people(end))
        yield from _line("Gained", self._by_owner(end, "Gained"))
        yield from _line("Given", self._gifts(end))
        for label in ("Spent", "Lost"):
            yield from _line(label, self._by_owner(end, label))
        grown = {who: ", ".join(own.values()) for who, own in self._growth.items()}
        yield from _line("Grew", _owned(end, grown, "{names} ({text})"))
        threads = list(map(end.subject, self._threads))
        opened = [it for it in threads if it.status == OPEN or it.id not in self._start.subjects]
        yield from _line("Threads opened", (_named(it, it.name) for it in opened))
        closed = [_named(it, f"{it.name} ({it.status})") for it in threads if it.status != OPEN]
        yield from _line("Threads closed", closed)

    def _people(self, end: State) -> list[str]:
        """Whoever is new to the stage comes with a description."""
        found = []
        for name, it in copies_grouped(map(end.subject, self._met)):
            was = self._start.subjects.get(it.id)
            new = it.id not in self._described and (not was or was.offstage or was.secret)
            about = clipped(it.lore.description, _LONGEST_DESCRIPTION).removesuffix(".")
            found.append(_named(it, f"{name} ({about})" if new and about else name))
        return first_few(found)

    def _by_owner(self, end: State, label: str) -> Iterator[str]:
        texts = {who: _amounts(it) for who, it in self._things[label].items()}
        return _owned(end, texts, "{text}{each} ({names})")

    def _gifts(self, end: State) -> Iterator[str]:
        """Those who got the same from one giver share a phrase."""
        receivers: dict[tuple[int, Thing, int], list[int]] = {}
        for (giver, to), things in self._given.items():
            if _of_party(end.subject(giver)) or _of_party(end.subject(to)):
                for thing, count in things.items():
                    receivers.setdefault((giver, thing, count), []).append(to)
        gifts: dict[tuple[int, ...], Counter[Thing]] = {}
        for (giver, thing, count), alike in receivers.items():
            gifts.setdefault((giver, *alike), Counter())[thing] = count
        for people, things in gifts.items():
            source, *others = map(end.subject, people)
            each, names = " each" if others[1:] else "", listed(it.name for it in others)
            text = plain(f"{_amounts(things)}{each}, from {source.name} to {names}")
            yield marked(text, secret=any(it.secret for it in (source, *others)))


def _named(subject: Subject, text: str) -> str:
    return marked(plain(text), secret=subject.secret)


def _owned(end: State, texts: dict[int, str], wording: str) -> Iterator[str]:
    """Those who have the same text share a phrase."""
    owners: dict[str, list[Subject]] = {}
    for who, text in texts.items():
        owners.setdefault(text, []).append(end.subject(who))
    for text, alike in owners.items():
        names = listed(it.name for it in alike)
        said = wording.format(text=text, names=names, each=" each" if len(alike) > 1 else "")
        yield marked(plain(said), secret=any(it.secret for it in alike))
