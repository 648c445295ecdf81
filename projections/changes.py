"""The one diff: what differs between two states. Echoes, `why`, `diff` and previews all use it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ..domain.core.blocks import GAP
from ..domain.core.ids import age
from ..domain.core.ruleset import enabled_rulesets
from ..domain.core.state import Names, State
from ..domain.core.values import Key, Value, Values
from .values import (
    TABLE,
    Plain,
    clock_values,
    game_values,
    path_of,
    plain,
    roll_values,
    shown,
    story_values,
    turn_values,
    values_of,
)

Difference = tuple[Key, Value | None, Value | None]

# The first words of the keys whose changes an entry's sentences already tell.
_TOLD_OF_SUBJECTS = (
    *("name", "retired", "secret", "veiled", "onstage", "conditions", "description", "fact"),
    *("cover", "in", "about", "status", "due", "days-left"),
)
_TOLD_OF_TABLE = (
    *("phase", "scene", "session", "encounter", "date", "weekday", "calendar"),
    *("initiative", "round", "turn", "roll"),
)


class Change(Struct, frozen=True):
    path: str
    owner: str  # the character's name; empty for the table
    label: str
    before: Plain | None
    after: Plain | None
    minor: bool = False  # an entry's sentences already say it
    gist: str = ""  # where it is part of a whole character, item or clock coming or going

    def __str__(self) -> str:
        if self.before is None:
            return f"{self.label} {shown(self.after)}"
        return f"{self.label} {shown(self.before)} -> {shown(self.after)}"


def differences(before: State, after: State, only: str | int | None = None) -> Iterator[Difference]:
    """Each key whose value differs, for all owners or `only` one.

    States share whatever an event left alone, so the parts that are the same object are skipped.
    """
    new_rules = before.rules is not after.rules
    new_day = before.story.date != after.story.date or before.calendar is not after.calendar
    if only != TABLE and (new_rules or new_day or before.subjects is not after.subjects):
        old, new = before.subjects, after.subjects
        dated = new.with_dates if new_day else ()
        if isinstance(only, int):
            owners = [only]
        else:
            owners = sorted({*old, *new}, key=age) if new_rules else old.unshared(new)
            owners = list(dict.fromkeys([*owners, *dated]))
        for who in owners:
            if new_rules or new_day or old.get(who) is not new.get(who):
                yield from _compare(who, values_of(before, who), values_of(after, who))
    if isinstance(only, int):
        return
    if new_day or before.story is not after.story:
        yield from _compare(TABLE, story_values(before), story_values(after))
    if before.turns is not after.turns:
        yield from _compare(TABLE, turn_values(before), turn_values(after))
    if before.clocks is not after.clocks:
        for clock in before.clocks | after.clocks:
            if before.clocks.get(clock) is not after.clocks.get(clock):
                yield from _compare(TABLE, clock_values(before, clock), clock_values(after, clock))
    for game in before.rules | after.rules:
        if new_rules or before.tables.get(game) is not after.tables.get(game):
            yield from _compare(TABLE, game_values(before, game), game_values(after, game))


def roll_differences(before: State, after: State) -> Iterator[Difference]:
    """`why` tells these too. A list of changes does not: the entry's sentences have them."""
    if before.roll is not after.roll:
        yield from _compare(TABLE, roll_values(before), roll_values(after))


def _compare(owner: str | int, old: Values, new: Values) -> Iterator[Difference]:
    for key, value in new.items():
        if (was := old.get(key)) != value:
            yield (owner, *key), was, value
    if old.keys() != new.keys():
        yield from (((owner, *key), value, None) for key, value in old.items() if key not in new)


def changes(before: State, after: State) -> tuple[Change, ...]:
    return tuple(change(each, before, after) for each in differences(before, after))


def change(difference: Difference, before: State, after: State) -> Change:
    key, old, new = difference
    names = Names(before, after) if new is None else Names(after, before)
    owner, *parts = key
    words = [names(p) if isinstance(p, int) else p.replace("-", " ") for p in parts]
    if len(words) > 1 and parts[0] in ("gear", "meter", "clock", "fact"):
        del words[0]
    game = after.subjects[owner].game if isinstance(owner, int) and owner in after.subjects else ""
    label = after.games[game].labels.get(key[1:]) if game else None
    return Change(
        path_of(key, names),
        names(owner) if isinstance(owner, int) else "",
        label or " ".join(words),
        None if old is None else plain(old, Names(before, after)),
        None if new is None else plain(new, names),
        is_minor(difference, before, after),
        _gist(key, before, after, names) if old is None or new is None else "",
    )


def _gist(key: Key, before: State, after: State, names: Names) -> str:
    owner, first, thing = (*key, "")[:3]
    if isinstance(owner, int):
        old, new = before.subjects.get(owner), after.subjects.get(owner)
        if not (old and new):
            return f"{names(owner)} is {'now' if new else 'no longer'} in the story."
        if first == "secret":
            return f"{new.name} is {'now' if new.secret else 'no longer'} a secret."
        if isinstance(thing, int) and (thing in old.items) != (thing in new.items):
            return f"{new.name} {'has' if thing in new.items else 'no longer has'} {names(thing)}."
    elif isinstance(thing, int) and (thing in before.clocks) != (thing in after.clocks):
        if clock := after.clocks.get(thing):
            filled = "?" if clock.filled is None else clock.filled
            return f"The clock {clock.name} is on the table, at {filled} of {clock.size}."
        return f"The clock {names(thing)} is gone."
    return ""


def is_minor(difference: Difference, before: State, after: State) -> bool:
    (owner, first, *rest), old, new = difference
    appears = old is None or new is None
    if isinstance(owner, int):
        if owner not in before.subjects or owner not in after.subjects:
            return True
        ruleset = after.games.get(after.subjects[owner].game)
        if before.subjects[owner].veiled != after.subjects[owner].veiled:
            return True
        sheets = before.subjects[owner].sheet, after.subjects[owner].sheet
        told = (*_TOLD_OF_SUBJECTS, *(ruleset.unsaid_between(*sheets) if ruleset else ()))
        return first in told or (first == "gear" and appears)
    if first == "clock":
        return appears
    if first in _TOLD_OF_TABLE:
        return True
    path = ".".join(map(str, (first, *rest))) + "."
    unsaid = (prefix for ruleset in enabled_rulesets(after) for prefix in ruleset.unsaid)
    return before.rules.keys() != after.rules.keys() or any(
        path.startswith(prefix + ".") for prefix in unsaid
    )


def by_owner(found: Sequence[Change], subject: str = "") -> list[str]:
    """Changes as lines, one for each owner. Where all are `subject`'s, the name is left out."""
    return [owners + text for owners, text in owner_groups(found, subject)]


def owner_groups(found: Sequence[Change], subject: str = "") -> list[tuple[str, str]]:
    """Each line of `by_owner` in two parts: `Mara, Tull: ` or nothing, and the changes."""
    groups: dict[str, list[str]] = {}
    for each in found:
        groups.setdefault(each.owner, []).append(str(each))
    if set(groups) <= {subject, ""}:
        return [("", GAP.join(str(each) for each in found))] if found else []
    alike: dict[tuple[bool, str], list[str]] = {}
    for owner, texts in groups.items():
        alike.setdefault((bool(owner), GAP.join(texts)), []).append(owner)
    return [
        (f"{', '.join(owners)}: " if named else "", text) for (named, text), owners in alike.items()
    ]
