"""Subjects: the characters, places, factions, stashes, threads and occasions of a campaign."""

from collections.abc import Collection, Iterator, Mapping
from itertools import chain, compress
from operator import attrgetter, is_not
from typing import Any, Literal, get_args

from msgspec.structs import replace

from .errors import Refusal
from .ids import ItemId, age
from .names import slug
from .records import Record, RuleData

SubjectKind = Literal["character", "place", "faction", "stash", "thread", "occasion"]
KINDS: tuple[SubjectKind, ...] = get_args(SubjectKind)
Until = Literal["encounter", "scene", "session"]

OPEN = "open"  # a thread's first status

_BUCKETS = 61
_LATEST_NAMES = 256
_listed_by = attrgetter("name", "retired", "conditions", "due", "status")


class Meter(Record, frozen=True):
    name: str
    value: int
    min: int | None = None
    max: int | None = None
    secret: bool = False

    def clamped(self, value: int) -> int:
        value = value if self.max is None else min(value, self.max)
        return value if self.min is None else max(value, self.min)


class Item(Record, frozen=True):
    name: str
    equipped: bool = True
    count: int = 1
    story: str = ""
    game: str = ""  # whose `numbers` it carries while its holder has no sheet of that game
    numbers: RuleData = {}


class Lore(Record, frozen=True):
    """What is written about a subject."""

    description: str = ""
    facts: dict[str, str] = {}


class Condition(Record, frozen=True):
    name: str
    until: Until | None = None
    round: int | None = None  # it lapses when `Turns.elapsed` is this...
    turn: int | None = None  # ...and this character's turn comes, or else as the round starts
    shifts: dict[str, int] = {}  # what it has added to fields, and takes off again


class Subject(Record, frozen=True):
    """Anything with a name. Only a character has a sheet, a seat and turns."""

    id: int
    name: str
    player: str = ""
    npc: bool = False
    secret: bool = False
    retired: bool = False
    game: str = ""
    sheet: Any = None
    meters: dict[str, Meter] = {}
    items: dict[ItemId, Item] = {}
    kind: SubjectKind = "character"
    veiled: bool = False  # players see what they do, but no sheet, meter or gear
    offstage: bool = False
    absent: bool = False  # off stage only until the session ends
    conditions: dict[str, Condition] = {}
    fresh_meters: dict[str, int | None] = {}  # what a copy starts with; None for the maximum
    lore: Lore = Lore()
    secret_lore: Lore = Lore()  # lies over `lore`, for the GM
    links: tuple[int, ...] = ()  # the place that a place is in, or what a thread is about
    status: str = ""  # of a thread
    due: str = ""  # a thread's deadline, or an occasion's date
    yearly: bool = False

    @property
    def is_character(self) -> bool:
        return self.kind == "character"

    @property
    def awaited(self) -> bool:
        """Whether it has a date that still matters."""
        return bool(self.due) and not self.retired and self.status in ("", OPEN)

    @property
    def seat(self) -> str | None:
        """Who plays them: a named player, a player of their own, or nobody for an NPC."""
        if self.npc or self.kind != "character":
            return None
        return f"player:{slug(self.player)}" if self.player else f"character:{self.id}"

    def item(self, item: int) -> Item:
        if item not in self.items:
            raise Refusal("core.no-item", f"{self.name} does not have that item at this point.")
        return self.items[item]


Character = Subject  # for code that deals only with characters


class Subjects(Record, frozen=True):
    """Every subject by id, read like a dict.

    Years of play make thousands. They are spread over buckets, so that an entry copies and
    compares only the few that share a bucket with those that it changes.
    """

    buckets: dict[int, dict[int, Subject]] = {}
    ids: dict[str, int] = {}  # by the slug of the latest names, so that a new one copies only these
    older_ids: dict[str, int] = {}  # by the slug of all other names
    active: tuple[int, ...] = ()  # the characters who have not retired, in the order of arrival
    others: tuple[int, ...] = ()  # the rest, likewise
    with_conditions: tuple[int, ...] = ()
    with_dates: tuple[int, ...] = ()  # those that are `awaited`

    def __getitem__(self, who: int) -> Subject:
        return self.buckets[who % _BUCKETS][who]

    def __contains__(self, who: int) -> bool:
        return self.get(who) is not None

    def __iter__(self) -> Iterator[int]:
        return chain(self.active, self.others)

    def __len__(self) -> int:
        return len(self.active) + len(self.others)

    def get(self, who: int) -> Subject | None:
        bucket = self.buckets.get(who % _BUCKETS)
        return bucket.get(who) if bucket else None

    def values(self) -> Iterator[Subject]:
        return map(self.__getitem__, self)

    def items(self) -> Iterator[tuple[int, Subject]]:
        return zip(self, self.values(), strict=True)

    def of_kind(self, *kinds: SubjectKind) -> list[Subject]:
        """Those of these kinds, the retired included."""
        return [each for each in self.values() if each.kind in kinds]

    def named(self, name: str) -> Subject | None:
        """The one with this whole name."""
        key = slug(name)
        who = self.ids.get(key, self.older_ids.get(key))
        return None if who is None else self[who]

    def matching(self, word: str, kinds: Collection[str] = KINDS) -> list[Subject]:
        """Those whom a word may mean: by the whole name, else its start, else a later word."""
        wanted = slug(word)
        if (exact := self.named(word)) and exact.kind in kinds:
            return [exact]
        ids = self.older_ids | self.ids
        near = [(name, self[ids[name]]) for name in ids if wanted and wanted in name]
        near = [(name, each) for name, each in near if each.kind in kinds]
        found = [each for name, each in near if name.startswith(wanted)]
        found = found or [each for name, each in near if f"-{wanted}" in name]
        # Years of retired characters should not make a short word ambiguous.
        return [each for each in found if not each.retired] or found

    def including(self, subject: Subject) -> "Subjects":
        """With a new subject, or with this one as it now is."""
        who, key = subject.id, subject.id % _BUCKETS
        buckets = self.buckets.copy()
        buckets[key] = bucket = buckets[key].copy() if key in buckets else {}
        old, bucket[who] = bucket.get(who), subject
        if old is not None and _listed_by(old) == _listed_by(subject):  # as with nearly every event
            return replace(self, buckets=buckets)
        ids, older_ids, active, others = self.ids, self.older_ids, self.active, self.others
        if old is None or old.name != subject.name:
            if old:
                ids, older_ids = _without(ids, slug(old.name)), _without(older_ids, slug(old.name))
            if len(ids) >= _LATEST_NAMES:
                ids, older_ids = {}, older_ids | ids
            ids = ids | {slug(subject.name): who}
        playing = subject.is_character and not subject.retired
        if old is None:  # in neither list, so a long one need not be searched
            active, others = (active + (who,), others) if playing else (active, others + (who,))  # noqa: RUF005
        elif old.retired != subject.retired:
            active, others = _listing(active, who, playing), _listing(others, who, not playing)
        with_conditions, with_dates = self.with_conditions, self.with_dates
        if bool(old and old.conditions) != bool(subject.conditions):
            with_conditions = _listing(with_conditions, who, bool(subject.conditions))
        if bool(old and old.awaited) != subject.awaited:
            with_dates = _listing(with_dates, who, subject.awaited)
        return Subjects(buckets, ids, older_ids, active, others, with_conditions, with_dates)

    def unshared(self, other: "Subjects") -> list[int]:
        """Those that are not the very same object in both, and so may differ. Oldest first."""
        ours, theirs, found = self.buckets, other.buckets, []
        for key in _unshared(ours, theirs):
            found += _unshared(ours.get(key, {}), theirs.get(key, {}))
        return sorted(found, key=age)


def _unshared(one: Mapping[int, object], other: Mapping[int, object]) -> list[int]:
    """One is nearly always a copy of the other, and then they can be compared side by side."""
    if (keys := list(one)) == list(other):
        return list(compress(keys, map(is_not, one.values(), other.values())))
    return [key for key in {*one, *other} if one.get(key) is not other.get(key)]


def _without(ids: dict[str, int], name: str) -> dict[str, int]:
    ids = ids.copy()
    ids.pop(name, None)
    return ids


def _listing(ids: tuple[int, ...], who: int, wanted: bool) -> tuple[int, ...]:
    """`ids` with `who` or without."""
    if (who in ids) == wanted:
        return ids
    return (*ids, who) if wanted else tuple(each for each in ids if each != who)
