"""A campaign at one point. Nothing here is changed in place, so states share what they can.

A character, clock or item is identified by the number of the entry that made it.
"""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from .errors import Refusal
from .ids import ItemId
from .names import slug

RuleValue = bool | int | str | tuple[str, ...]
RuleData = dict[str, RuleValue]


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """The base of all that is stored. A default is left out of storage, so it never changes."""


class Meter(Record, frozen=True):
    name: str
    value: int
    min: int | None = None
    max: int | None = None


class Item(Record, frozen=True):
    name: str
    equipped: bool = True


class Character(Record, frozen=True):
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

    @property
    def seat(self) -> str | None:
        """Who plays them: a named player, a player of their own, or nobody for an NPC."""
        if self.npc:
            return None
        return f"player:{slug(self.player)}" if self.player else f"character:{self.id}"

    def item(self, item: int) -> Item:
        if item not in self.items:
            raise Refusal("core.no-item", f"{self.name} does not have that item at this point.")
        return self.items[item]


class Cast(Record, frozen=True):
    """Every character by id, read like a dict.

    Years of play retire hundreds. They are kept apart, so that an entry copies, searches and
    compares only the few who are in play.
    """

    ids: dict[str, int] = {}  # by the slug of each one's name
    active: dict[int, Character] = {}
    retired: dict[int, Character] = {}

    def __getitem__(self, who: int) -> Character:
        return self.active.get(who) or self.retired[who]

    def __contains__(self, who: object) -> bool:
        return who in self.active or who in self.retired

    def __iter__(self) -> Iterator[int]:
        return chain(self.active, self.retired)

    def __len__(self) -> int:
        return len(self.active) + len(self.retired)

    def get(self, who: int) -> Character | None:
        return self.active.get(who) or self.retired.get(who)

    def named(self, name: str) -> Character | None:
        """The one with this whole name, active or retired."""
        who = self.ids.get(slug(name))
        return None if who is None else self[who]

    def values(self) -> Iterator[Character]:
        return chain(self.active.values(), self.retired.values())

    def items(self) -> Iterator[tuple[int, Character]]:
        return chain(self.active.items(), self.retired.items())

    def including(self, character: Character) -> "Cast":
        """With a new character, or with this one as they now are."""
        who, ids = character.id, self._ids_with(character)
        if character.retired:
            return Cast(ids, _without(who, self.active), {**self.retired, who: character})
        return Cast(ids, {**self.active, who: character}, _without(who, self.retired))

    def _ids_with(self, character: Character) -> dict[str, int]:
        before = self.get(character.id)
        if before and before.name == character.name:
            return self.ids
        ids = self.ids.copy()
        if before:
            ids.pop(slug(before.name), None)
        ids[slug(character.name)] = character.id
        return ids

    def unshared(self, other: "Cast") -> list[int]:
        """Those who are not the very same object in both, and so may differ."""
        groups = (self.active, other.active), (self.retired, other.retired)
        found = (w for a, b in groups if a is not b for w in a | b if a.get(w) is not b.get(w))
        return list(dict.fromkeys(found))


def _without(who: int, group: dict[int, Character]) -> dict[int, Character]:
    return {other: each for other, each in group.items() if other != who} if who in group else group


class Clock(Record, frozen=True):
    name: str
    size: int
    filled: int | None = 0  # None where players look at a veiled clock
    veiled: bool = False
    secret: bool = False


class Story(Record, frozen=True):
    """Where the table is in its story. The counts include a session or scene still open."""

    session: int = 0
    in_session: bool = False
    session_title: str = ""
    scene: int = 0
    phase: str = "between"
    scene_title: str = ""
    goal: str = ""
    location: str = ""
    encounter: int = 0
    in_encounter: bool = False
    encounter_title: str = ""
    date: str = ""


class Source(Record, frozen=True):
    """A file that was imported, with digests of what was taken from it."""

    name: str
    digests: tuple[str, ...]


class State(Record, frozen=True):
    story: Story = Story()
    characters: Cast = Cast()
    clocks: dict[int, Clock] = {}
    rules: dict[str, RuleData] = {}  # by game, in the order enabled
    tables: dict[str, Any] = {}  # what each game keeps for the whole table
    revealed: tuple[int, ...] = ()
    sources: tuple[Source, ...] = ()
    games: Mapping[str, Any] = {}  # the ruleset of each game that could be enabled; never stored

    def character(self, who: int) -> Character:
        if (character := self.characters.get(who)) is None:
            raise Refusal(
                "core.no-character", f"The character added by #{who} does not exist at this point."
            )
        return character

    def active(self) -> list[Character]:
        return list(self.characters.active.values())

    def seats(self) -> dict[str, list[Character]]:
        """Each player's active characters."""
        seats: dict[str, list[Character]] = {}
        for character in self.active():
            if character.seat:
                seats.setdefault(character.seat, []).append(character)
        return seats

    def with_story(self, **changes: Any) -> "State":
        return replace(self, story=replace(self.story, **changes))

    def with_character(self, who: int, **changes: Any) -> "State":
        return self.including(replace(self.characters[who], **changes))

    def including(self, character: Character) -> "State":
        return replace(self, characters=self.characters.including(character))

    def with_rules(self, game: str, data: RuleData) -> "State":
        return replace(self, rules={**self.rules, game: {**self.rules.get(game, {}), **data}})


class Names:
    """Gives the name behind an id, from the first of these states that knows it."""

    def __init__(self, state: State, *earlier: State) -> None:
        self.state = state
        self._states = (state, *earlier)

    def __call__(self, thing: int) -> str:
        for state in self._states:
            if found := state.characters.get(thing) or state.clocks.get(thing):
                return found.name
        for state in self._states:
            for character in state.characters.values():
                if thing in character.items:
                    return character.items[thing].name
        return f"#{thing}"
