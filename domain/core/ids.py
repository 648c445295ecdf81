"""The types of stored ids, and renumbering them.

A subject, clock, item, plan or critical injury has the number of the entry that made it as its id.
Where one entry makes several subjects, each further one adds `STRIDE`.
Every stored field that holds one says so in its type, so that one function can find them all.
"""

import re
import types
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from msgspec import Struct, structs

S = TypeVar("S", bound=Struct)
Numbering = Callable[[int], int]  # gives an entry's new number for its old one

STRIDE = 10**9
GEAR_KEY = re.compile(r"gear\.([^.]+)\.(.+)")


def entry_of(thing: int) -> int:
    """The number of the entry that made a thing."""
    return thing % STRIDE


def age(thing: int) -> tuple[int, int]:
    """A key that sorts ids in the order in which they were given."""
    return entry_of(thing), thing


def _moved(thing: int, new: Numbering) -> int:
    return thing - entry_of(thing) + new(entry_of(thing))


class Id:
    """Marks a type as an id. `noun` says of what."""

    def __init__(self, noun: str) -> None:
        self.noun = noun

    def renumbered(self, value: Any, new: Numbering) -> Any:
        return _moved(value, new) if type(value) is int else value


class _IdInGearKey(Id):
    def renumbered(self, value: str, new: Numbering) -> str:
        found = GEAR_KEY.fullmatch(value)
        return f"gear.{_moved(int(found[1]), new)}.{found[2]}" if found else value


class _IdInSeat(Id):
    def renumbered(self, value: str, new: Numbering) -> str:
        kind, _, who = value.partition(":")
        return f"{kind}:{_moved(int(who), new)}" if kind == "character" else value


EntryId = Annotated[int, Id("entry")]
SubjectId = Annotated[int, Id("subject")]
CharacterId = Annotated[int, Id("character")]
PlanId = Annotated[int, Id("plan")]
SeatId = Annotated[str, _IdInSeat("seat")]  # `player:SLUG`, or `character:ID`
ClockId = Annotated[int, Id("clock")]
ItemId = Annotated[int, Id("item")]
FieldKey = Annotated[str, _IdInGearKey("item")]  # a sheet's field: `wounds`, or `gear.ID.soak`


def renumbered(record: S, new: Numbering) -> S:
    """An entry, a command or an event, as it would be if the entries had other numbers."""
    changed = {
        name: _renumbered(getattr(record, name), annotation, new)
        for name, annotation in _annotations(type(record)).items()
    }
    return structs.replace(record, **changed)


@cache
def _annotations(struct: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in structs.fields(struct)}


def _renumbered(value: Any, annotation: Any, new: Numbering) -> Any:
    if isinstance(value, Struct):
        return renumbered(value, new)
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        marker = next((each for each in arguments if isinstance(each, Id)), None)
        return marker.renumbered(value, new) if marker else _renumbered(value, arguments[0], new)
    if origin in (Union, types.UnionType):
        results = (_renumbered(value, member, new) for member in arguments)
        return next((result for result in results if result != value), value)
    if origin is tuple and isinstance(value, tuple):
        members = arguments[:1] * len(value) if arguments[-1] is ... else arguments
        return tuple(_renumbered(*pair, new) for pair in zip(value, members, strict=True))
    if origin is dict and isinstance(value, dict):
        keys, values = arguments
        return {_renumbered(k, keys, new): _renumbered(v, values, new) for k, v in value.items()}
    return value
