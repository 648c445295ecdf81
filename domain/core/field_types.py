"""The kinds of value that a verb takes: how each is read, written and completed.

A field's kind is the `Kind` in its `Annotated` type. Plain `int`, `bool`, `str`, `Literal` and
`tuple[X, ...]` need none.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Annotated, Any

from . import limits
from .errors import BadInput, Refusal
from .ids import GEAR_KEY, CharacterId, FieldKey, ItemId
from .names import UnknownName, fold, listed, match, slug, suggestion, unknown
from .state import State

LAST = "last"  # the point of the latest entry

_INTEGER = re.compile(r"[+-]?[0-9]+")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_YES_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


class Scope:
    """What a word is read against: a state, and the fields read before it."""

    def __init__(self, state: State, point: Callable[[str], int] | None = None) -> None:
        self.state = state
        self.point = point  # gives the number of the entry at a point
        self.marks: Collection[str] = ()
        self.branches: Collection[str] = ()
        self.values: dict[str, Any] = {}


def integer(text: str) -> int:
    text = text.strip().replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    if not _INTEGER.fullmatch(text):
        raise BadInput(f'"{text[:80]}" is not a whole number.')
    if len(text) > 20 or abs(int(text)) > limits.NUMBER:
        raise BadInput(f"{text[:20]} is too large: numbers stop at {limits.NUMBER:,}.")
    return int(text)


def yes_no(text: str) -> bool:
    if fold(text) not in _YES_NO:
        raise BadInput(f'"{text[:80]}" is neither yes nor no.')
    return _YES_NO[fold(text)]


def one_line(text: str, most: int = limits.TEXT) -> str:
    """One line of a user's text, with its spacing tidied."""
    text = " ".join(text.split())
    if len(text) > most:
        raise BadInput(f'"{text[:20]}…" is too long: {most:,} characters at most.')
    if _CONTROL.search(text):
        raise BadInput(f"{text!r} holds a control character.")
    return text


def new_name(text: str) -> str:
    name = one_line(text, limits.NAME)
    if not slug(name):
        raise BadInput(f'"{name}" cannot be a name: it needs a letter or a digit.')
    return name


def split(text: str) -> list[str]:
    """The members of a comma-separated list."""
    return [part.strip() for part in text.split(",") if part.strip()]


def members(text: str) -> list[str]:
    """A list as `set` takes it, where `none` is the empty one."""
    return [] if fold(text) == "none" else split(text)


class FieldType:
    """Free text, and the base of the other kinds."""

    def parse(self, text: str, scope: Scope) -> Any:
        return one_line(text)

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

    def __init__(self, noun: str, find: Callable[[Scope], Mapping[Any, str]]) -> None:
        self.noun = noun
        self.find = find

    def parse(self, text: str, scope: Scope) -> Any:
        return match(text, self.find(scope), self.noun)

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


class CharacterField(Named):
    """A character. With `gm`, the words `gm` and `dm` are accepted too, and give None."""

    def __init__(self, gm: str = "") -> None:
        super().__init__(
            "character", lambda scope: {who: c.name for who, c in scope.state.subjects.items()}
        )
        self.gm = gm

    def parse(self, text: str, scope: Scope) -> int | None:
        if self.gm and fold(text) in ("gm", "dm"):
            return None
        found = scope.state.subjects.matching(text, ["character"])
        names = {each.id: each.name for each in found}
        if len(found) == 1:
            return found[0].id
        if found:
            raise BadInput(f'"{text}" could be {listed(names.values(), "or")}.')
        raise unknown(text, self.find(scope).values(), self.noun)

    def format(self, value: int | None, scope: Scope) -> str:
        if value is None:
            return self.gm
        character = scope.state.subjects.get(value)
        return character.name if character else f"#{value}"

    def choices(self, scope: Scope) -> list[str]:
        return [each.name for each in scope.state.active()] + ([self.gm] if self.gm else [])


class ListOf(FieldType):
    def __init__(self, member: FieldType) -> None:
        self.member = member

    def parse(self, text: str, scope: Scope) -> tuple[Any, ...]:
        if len(parts := split(text)) > limits.DICE:
            raise BadInput(f"That list is too long: {limits.DICE:,} members at most.")
        if not parts:
            raise BadInput("That list is empty.")
        return tuple(self.member.parse(part, scope) for part in parts)

    def format(self, value: tuple[Any, ...], scope: Scope) -> str:
        # Names match without their commas, which here would split them.
        return ",".join(self.member.format(each, scope).replace(",", "") for each in value)

    def choices(self, scope: Scope) -> list[str]:
        return self.member.choices(scope)


class OtherFields(FieldType):
    """Every `key=value` that the verb does not declare. In `gear.ITEM.x`, the id is stored."""

    def parse_key(self, key: str, scope: Scope) -> str:
        if found := GEAR_KEY.fullmatch(key):
            return f"gear.{match(found[1], _items(scope), 'item')}.{found[2]}"
        return key

    def format_key(self, key: str, scope: Scope) -> str:
        # A key cannot hold these marks, so a name that does is cut short there.
        return re.sub(r"[=/\\][^.]*", "", named_key(key, _items(scope)))


def named_key(key: str, items: Mapping[int, str]) -> str:
    """A stored key with its item's name for its id."""
    if not (found := GEAR_KEY.fullmatch(key)):
        return key
    if int(found[1]) not in items:
        raise Refusal("core.no-item", f"The item added by #{found[1]} is not there at this point.")
    return f"gear.{slug(items[int(found[1])])}.{found[2]}"


def _items(scope: Scope) -> dict[int, str]:
    owner = scope.state.subjects.get(scope.values.get("who", 0))
    return {number: item.name for number, item in owner.items.items()} if owner else {}


Who = Annotated[CharacterId, CharacterField()]
WhoOrGm = Annotated[CharacterId | None, CharacterField(gm="gm")]
OwnItem = Annotated[ItemId, Named("item", _items)]  # an item of the verb's `who`
NewName = Annotated[str, ParsedText(new_name)]
Signed = Annotated[int, Number(signed=True)]
Fields = Annotated[dict[FieldKey, str], OtherFields()]
