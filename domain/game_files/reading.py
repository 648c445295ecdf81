"""A game file's text as a `Definition`. A part of the wrong shape is reported, and left out."""

import re
import types
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from ..core import limits
from ..core.errors import BadInput
from ..core.field_text import integer, one_line, yes_no
from ..core.names import listed, slug, suggestion
from ..core.toml_text import read_toml
from .definition import Definition, Section, Value

_RANGE = r"(-?[0-9]+)?\s*(?:(\.\.|[-–+]|to)\s*(-?[0-9]+)?)?"


class Mistake(NamedTuple):
    key: str
    problem: str


@lru_cache(maxsize=1024)
def as_name(text: str) -> str:
    """`Hit Points` and `hit_points` are both `hit-points`."""
    return ".".join(slug(part.replace("_", " ")) for part in text.split("."))


class Reading(NamedTuple):
    definition: Definition
    mistakes: list[Mistake]
    spellings: dict[str, str]  # each name as the file first writes it


@lru_cache(maxsize=16)  # a file is read to check it, to play it, and at each correction before it
def read_definition(text: str) -> Reading:
    if len(text) > limits.GAME_FILE:
        raise BadInput(f"That game file is too long: {limits.GAME_FILE:,} characters at most.")
    reader = _Reader()
    definition = reader.read(read_toml("The game file", text), Definition, "")
    return Reading(definition, reader.mistakes, reader.spellings)


@cache
def _fields(section: type[Section]) -> dict[str, tuple[str, Any]]:
    hints = get_type_hints(section, include_extras=True)
    return {it.rstrip("_").replace("_", "-"): (it, hints[it]) for it in section.__struct_fields__}


def _wrong(value: object, wanted: str) -> BadInput:
    kinds: dict[type, str] = {dict: "a table", list: "a list"}
    return BadInput(f"It must be {wanted}, not {kinds.get(type(value)) or str(value)[:80]}.")


class _Reader:
    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []
        self.spellings: dict[str, str] = {}

    def read(self, value: Any, shape: Any, key: str) -> Any:
        """The value in its shape, or None after a mistake."""
        try:
            return self._shaped(value, shape, key)
        except BadInput as error:
            self.mistakes.append(Mistake(key, str(error)))
            return None

    def _shaped(self, value: Any, shape: Any, key: str) -> Any:
        mark = ""
        if get_origin(shape) is Annotated:
            shape, mark = get_args(shape)
        origin, members = get_origin(shape), get_args(shape)
        if origin is dict:
            return self._mapping(value, members, mark, key)
        if origin is tuple:
            if not isinstance(value, list):
                return (self._shaped(value, members[0], key),)
            found = (self.read(it, members[0], f"{key}[{n}]") for n, it in enumerate(value, 1))
            return tuple(each for each in found if each is not None)
        if origin is Literal:
            return _one_of(value, list(filter(None, members)))
        if origin in (Union, types.UnionType):
            optional = types.NoneType in members
            return self._shaped(value, members[0], key) if optional else _constant(value, members)
        if issubclass(shape, Section):
            return self._section(value, shape, key)
        found = _plain(value, shape, mark)
        if mark == "word":
            self.spellings.setdefault(found, one_line(str(value)))
        return found

    def _section(self, value: Any, section: type[Section], key: str) -> Section | None:
        if section is Value and isinstance(value, int):
            value = {"start": value}
        fields, given, before = _fields(section), {}, len(self.mistakes)
        for name, each in self._members(value, key, ""):
            below = f"{key}.{name}".removeprefix(".")
            if name not in fields:
                hint = suggestion(name, fields) or f" The keys here are {listed(fields)}."
                if key and name in _fields(Definition):
                    hint = " It belongs at the top of the file, above the first [heading]."
                self.mistakes.append(Mistake(below, f"There is no such key.{hint}"))
            elif (found := self.read(each, fields[name][1], below)) is not None:
                given[fields[name][0]] = found
        required = section.__struct_fields__[: len(fields) - len(section.__struct_defaults__)]
        if not (missing := [name for name in required if name not in given]):
            return section(**given)
        if len(self.mistakes) == before:  # else a mistake above already says why
            raise BadInput(f"It needs {listed(name + ' =' for name in missing)}")
        return None

    def _mapping(self, value: Any, shapes: tuple[Any, ...], mark: str, key: str) -> dict[str, Any]:
        if mark == "numbered" and isinstance(value, list):
            value = {str(number): each for number, each in enumerate(value, 1)}
        if mark == "dice" and not isinstance(value, dict):
            return {"": self._shaped(value, shapes[1], key)}
        found = {}
        for name, each in self._members(value, key, mark):
            below = f"{key}.{name}"
            if name in found:
                self.mistakes.append(Mistake(below, "It is given twice."))
            elif self.read(name, shapes[0], below) is not None:
                found[name] = self.read(each, shapes[1], below)
        return {name: each for name, each in found.items() if each is not None}

    def _members(self, table: Any, key: str, mark: str) -> Iterator[tuple[str, Any]]:
        """A table's keys, tidied. By its `mark`, the tables in it add dotted keys of their own."""
        if not isinstance(table, dict):
            raise _wrong(table, "a table, as in { key = 1 }")
        for written, each in table.items():
            try:
                written = one_line(written, limits.NAME)
                name = _range(written) if mark == "numbered" else as_name(written)
            except BadInput as error:
                self.mistakes.append(Mistake(key, str(error)))
                continue
            if not (mark in ("dotted", "nested") and isinstance(each, dict)):
                yield name, each
                continue
            if mark == "nested":
                own = {k: v for k, v in each.items() if not isinstance(v, dict)}
                yield from [(name, own)] if own or not each else ()
                each = {k: v for k, v in each.items() if k not in own}
            for below, member in self._members(each, f"{key}.{name}", mark):
                yield f"{name}.{below}", member


def _range(text: str) -> str:
    """`3`, `1-4`, `10+` or `6-`, as `3..3`, `1..4`, `10..` or `..6`"""
    if not ((found := re.fullmatch(_RANGE, text)) and (found[1] or found[3])):
        raise BadInput(f'"{text[:80]}" is not a number or a range, such as 3, "1-4" or "10+".')
    low, high = found[1], found[3] if found[2] else found[1]
    if found[2] in ("-", "–") and not high:  # rulebooks write "6-" for 6 or less
        low, high = high, low
    if high == "00":  # percentile dice show 100 so
        raise BadInput(f'In "{text[:80]}", write 100 or 0 in place of 00.')
    if low and high and integer(low) > integer(high):
        raise BadInput(f'"{text[:80]}" must have its lower number first.')
    return "..".join(str(integer(end)) if end else "" for end in (low, high))


def _one_of(value: Any, words: list[str]) -> str:
    if isinstance(value, str | bool) and as_name(str(value)) in words:
        return as_name(str(value))
    hint = suggestion(value, words) if isinstance(value, str) else ""
    raise BadInput(f"{_wrong(value, listed(words, 'or'))}{hint}")


def _constant(value: Any, kinds: tuple[Any, ...]) -> Any:
    if isinstance(value, list) and any(map(get_origin, kinds)) and len(value) <= limits.MEMBERS:
        return tuple(_constant(each, (int, str)) for each in value)
    if type(value) not in kinds:
        lists = f", or a list of up to {limits.MEMBERS}" * any(map(get_origin, kinds))
        raise _wrong(value, f"a number or a text{lists}")
    return _plain(value, type(value), "")


def _plain(value: Any, kind: type, mark: str) -> Any:
    if mark == "formula" and isinstance(value, list):
        return f"[{', '.join(_plain(each, str, mark) for each in value)}]"
    if not isinstance(value, int | str):
        raise _wrong(value, {bool: "true or false", int: "a number"}.get(kind, "text in quotes"))
    if type(value) is int and abs(value) > limits.NUMBER:
        raise BadInput(f"It is too large: numbers stop at {limits.NUMBER:,}.")
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if kind is not str:
        return yes_no(text) if kind is bool else integer(text)
    if mark == "script":
        return "\n".join(map(one_line, text.split("\n")))
    return as_name(one_line(text, limits.NAME)) if mark == "word" else one_line(text)
