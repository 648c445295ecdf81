"""The kinds of value that a verb takes: how each is read, written and completed.

A field's kind is the `Kind` in its `Annotated` type. Plain `int`, `bool`, `str`, `Literal` and
`tuple[X, ...]` need none.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Annotated, Any

from . import limits
from .errors import BadInput, Refusal
from .field_text import integer, new_name, one_line, split, yes_no
from .ids import GEAR_KEY, CharacterId, FieldKey, ItemId, SeatId, SubjectId, entry_of
from .names import (
    UnknownName,
    a_or_an,
    ambiguous,
    fold,
    listed,
    match,
    matches,
    slug,
    suggestion,
    unknown,
)
from .state import State
from .subjects import KINDS, Subject, SubjectKind

EVERYONE = "everyone"
LAST = "last"  # the point of the latest entry


class Scope:
    """What a word is read against: a state, and the fields read before it."""

    def __init__(self, state: State, point: Callable[[str], int] | None = None) -> None:
        self.state = state
        self.point = point  # gives the number of the entry at a point
        # Gives the command at a point, and the state that it was decided on.
        self.command_at: Callable[[str], tuple[Any, State]] | None = None
        self.marks: Collection[str] = ()
        self.branches: Collection[str] = ()
        self.values: dict[str, Any] = {}


class FieldType:
    """Free text, and the base of the other kinds."""

    takes_rest = False  # last in a usage, it takes the words that are left, with no need of quotes

    def parse(self, text: str, scope: Scope) -> Any:
        return one_line(text)

    def parse_members(self, text: str, scope: Scope) -> list[Any]:
        """What one word of a list stands for."""
        return [self.parse(text, scope)]

    def format(self, value: Any, scope: Scope) -> str:
        return str(value)

    def choices(self, scope: Scope) -> list[str]:
        """The words to offer; none where anything may be typed."""
        return []


class ParsedText(FieldType):
    """Text that one function checks and turns into its stored form."""

    def __init__(self, read: Callable[[str], Any]) -> None:
        self.read = read

    def parse(self, text: str, scope: Scope) -> Any:
        return self.read(text)


class Number(FieldType):
    def __init__(self, *, signed: bool = False) -> None:
        self.signed = signed

    def parse(self, text: str, scope: Scope) -> int:
        return integer(text)

    def format(self, value: int, scope: Scope) -> str:
        return f"{value:+}" if self.signed else str(value)


class Switch(FieldType):
    def parse(self, text: str, scope: Scope) -> bool:
        return yes_no(text)

    def format(self, value: bool, scope: Scope) -> str:
        return "yes" if value else "no"

    def choices(self, scope: Scope) -> list[str]:
        return ["yes", "no"]


class Named(FieldType):
    """One of the things that `find` gives, as a mapping of stored id to name."""

    def __init__(
        self, noun: str, find: Callable[[Scope], Mapping[Any, str]], *, any_word: bool = False
    ) -> None:
        self.noun = noun
        self.find = find
        self.any_word = any_word  # a later word of a name finds it too

    def parse(self, text: str, scope: Scope) -> Any:
        return match(text, self.find(scope), self.noun, any_word=self.any_word)

    def format(self, value: Any, scope: Scope) -> str:
        return self.find(scope).get(value, f"#{value}" if isinstance(value, int) else str(value))

    def choices(self, scope: Scope) -> list[str]:
        return list(self.find(scope).values())


class OneOf(Named):
    """One of a few fixed words."""

    def __init__(self, noun: str, words: Sequence[str]) -> None:
        super().__init__(noun, lambda scope: {word: word for word in words})
        self.words = words

    def parse(self, text: str, scope: Scope) -> Any:
        try:
            return super().parse(text, scope)
        except UnknownName:  # a key such as `when` or `conflicts` does not read as a noun
            problem = f'"{text[:80]}" is not {listed(self.words, "or")}.'
            raise UnknownName(problem + suggestion(text, self.words)) from None


class SubjectField(Named):
    """A subject of one of these kinds, or of any. In a list, `everyone` is the party on stage."""

    def __init__(self, *kinds: SubjectKind) -> None:
        self.kinds = kinds or KINDS
        super().__init__(kinds[0] if len(kinds) == 1 else "subject", self._names)

    def _names(self, scope: Scope) -> dict[int, str]:
        return {each.id: each.name for each in self._likeliest_first(scope)}

    def _likeliest_first(self, scope: Scope) -> list[Subject]:
        """The party and its stashes, then kind by kind. Subjects of one kind stay in order."""
        found = scope.state.subjects.of_kind(*self.kinds)
        if len(self.kinds) > 1:
            found.sort(key=lambda it: (not (it.seat or it.kind == "stash"), KINDS.index(it.kind)))
        return found

    def parse(self, text: str, scope: Scope) -> int | None:
        subjects = scope.state.subjects
        found = subjects.matching(text, self.kinds)
        if len(found) == 1:
            return found[0].id
        if found:
            raise ambiguous(text, [each.name for each in found])
        if len(others := subjects.matching(text)) == 1:
            kind, wanted = a_or_an(others[0].kind), listed(map(a_or_an, self.kinds), "or")
            raise UnknownName(f"{others[0].name} is {kind}, and this needs {wanted}.")
        if fold(text) == EVERYONE and "character" in self.kinds:
            raise UnknownName(f'This takes one name, not "{EVERYONE}". Enter it once for each.')
        only_characters = "character" in self.kinds and all(
            it.is_character for it in subjects.values()
        )
        raise unknown(
            text, self.find(scope).values(), "character" if only_characters else self.noun
        )

    def parse_members(self, text: str, scope: Scope) -> list[Any]:
        everyone = fold(text) == EVERYONE and "character" in self.kinds
        if not everyone or scope.state.subjects.matching(text, self.kinds):
            return [self.parse(text, scope)]
        party = [each.id for each in scope.state.on_stage() if each.seat and not each.secret]
        if not party:
            raise BadInput("No player's character is on stage, so everyone means nobody.")
        return party

    def format(self, value: int | None, scope: Scope) -> str:
        subject = scope.state.subjects.get(value or 0)
        return subject.name if subject else f"#{entry_of(value or 0)}"

    def choices(self, scope: Scope) -> list[str]:
        return [each.name for each in self._likeliest_first(scope) if not each.retired]


class CharacterField(SubjectField):
    """A character. With `gm`, the words `gm` and `dm` are accepted too, and give None."""

    def __init__(self, gm: str = "") -> None:
        super().__init__("character")
        self.gm = gm

    def parse(self, text: str, scope: Scope) -> int | None:
        return None if self.gm and fold(text) in ("gm", "dm") else super().parse(text, scope)

    def format(self, value: int | None, scope: Scope) -> str:
        return self.gm if value is None else super().format(value, scope)

    def choices(self, scope: Scope) -> list[str]:
        return [each.name for each in scope.state.active()] + ([self.gm] if self.gm else [])


class SeatField(Named):
    """A player, by their own name or by that of a character whom they play."""

    def __init__(self) -> None:
        super().__init__("player", lambda scope: scope.state.seat_names())

    def parse(self, text: str, scope: Scope) -> Any:
        if not matches(text, self.find(scope)):
            found = scope.state.subjects.matching(text, ["character"])
            if len(found) == 1 and found[0].seat and not found[0].retired:
                return found[0].seat
        return super().parse(text, scope)

    def format(self, value: str, scope: Scope) -> str:
        return scope.state.seat_name(value)


class ListOf(FieldType):
    def __init__(self, member: FieldType) -> None:
        self.member = member

    def parse(self, text: str, scope: Scope) -> tuple[Any, ...]:
        if len(parts := split(text)) > limits.DICE:
            raise BadInput(f"That list is too long: {limits.DICE:,} members at most.")
        if not parts:
            raise BadInput("That list is empty.")
        return tuple(each for part in parts for each in self.member.parse_members(part, scope))

    def format(self, value: tuple[Any, ...], scope: Scope) -> str:
        # Names match without their commas, which here would split them.
        return ",".join(self.member.format(each, scope).replace(",", "") for each in value)

    def choices(self, scope: Scope) -> list[str]:
        return self.member.choices(scope)


class OneOrMore(ListOf):
    """A list that is stored as a bare value when it has one member."""

    def parse(self, text: str, scope: Scope) -> Any:
        try:
            found = tuple(self.member.parse_members(text, scope))  # a name may hold a comma
        except UnknownName:
            found = super().parse(text, scope)
        return found[0] if len(found) == 1 else found

    def format(self, value: Any, scope: Scope) -> str:
        if isinstance(value, tuple):
            return super().format(value, scope)
        return self.member.format(value, scope)


OneOrMoreSubjects = Annotated[SubjectId | tuple[SubjectId, ...], OneOrMore(SubjectField())]


def each_of(who: int | tuple[int, ...]) -> list[int]:
    """The members of a `OneOrMoreSubjects`, each once."""
    return list(dict.fromkeys(who)) if isinstance(who, tuple) else [who]


class OtherFields(FieldType):
    """Every `key=value` that the verb does not declare. In `gear.ITEM.x`, the id is stored."""

    def parse_key(self, key: str, scope: Scope) -> str:
        if found := GEAR_KEY.fullmatch(key):
            return f"gear.{match(found[1], _items(scope), 'item', any_word=True)}.{found[2]}"
        return key

    def format_key(self, key: str, scope: Scope) -> str:
        # A key cannot hold these marks, so a name that does is cut short there.
        return re.sub(r"[=/\\][^.]*", "", named_key(key, _items(scope)))


class SheetFields(OtherFields):
    """As `OtherFields`, with `FIELD+=N` and `FIELD-=N` too. Such a key is stored with its `=`."""

    def parse_key(self, key: str, scope: Scope) -> str:
        stored, owner = super().parse_key(key, scope), owner_in(scope)
        # A meter may be called `C+`, and that name came first.
        names_a_meter = owner and key.startswith("meter.") and slug(key[6:]) in owner.meters
        return stored + "=" if key.endswith(("+", "-")) and not names_a_meter else stored


def named_key(key: str, items: Mapping[int, str]) -> str:
    """A stored key with its item's name for its id."""
    if not (found := GEAR_KEY.fullmatch(key)):
        return key
    if int(found[1]) not in items:
        raise Refusal("core.no-item", f"The item added by #{found[1]} is not there at this point.")
    return f"gear.{slug(items[int(found[1])])}.{found[2]}"


def owner_in(scope: Scope) -> Subject | None:
    """The subject whose items, meters and fields a verb's later words name."""
    who = scope.values.get("from_") or scope.values.get("who")
    return scope.state.subjects.get(who) if isinstance(who, int) else None


def _items(scope: Scope) -> dict[int, str]:
    owner = owner_in(scope)
    return {number: item.name for number, item in owner.items.items()} if owner else {}


Who = Annotated[CharacterId, CharacterField()]
WhoOrGm = Annotated[CharacterId | None, CharacterField(gm="gm")]
AnySubject = Annotated[SubjectId, SubjectField()]
Seat = Annotated[SeatId, SeatField()]
OwnItem = Annotated[ItemId, Named("item", _items, any_word=True)]
NewName = Annotated[str, ParsedText(new_name)]
Signed = Annotated[int, Number(signed=True)]
Fields = Annotated[dict[FieldKey, str], OtherFields()]
SheetWords = Annotated[dict[FieldKey, str], SheetFields()]
