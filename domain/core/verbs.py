"""A verb is declared once, as a struct. Parser, help, completion and forms all read that."""

import inspect
import types
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Union, get_args, get_origin

import msgspec

from .field_types import FieldType, ListOf, Number, OneOf, SubjectField, Switch
from .records import Record

CORE = "core"  # stands for the game, in the tags of what every campaign has


class Verb(Record, frozen=True):
    """Anything that can be typed. The docstring is its help.

    In `usage`, a lower-case word is typed as it stands, an upper-case word is the field of that
    name, and brackets make one optional. The other fields are `key=value` options, or switches
    if they are `bool`. A field `up_front` is typed `up-front`, and `as_` is typed `as`.
    """

    usage: ClassVar[str]
    example: ClassVar[str]
    needs_story: ClassVar[bool] = False
    # Switches that came after the verb. Where a word is missing, such a word is taken as a name.
    newer_switches: ClassVar[tuple[str, ...]] = ()
    # Its first word came after game files. A file's move of that name keeps the word, and this
    # verb is then typed with its game in front, as in `core.pin`.
    newer: ClassVar[bool] = False
    from_file: ClassVar[bool] = False  # it is a game file's move
    # Of verbs that share a name, this one is meant if a word of the line matches this pattern.
    recognized_by: ClassVar[str] = ""
    # For a key that names a file, the fields that store what was read from it.
    read_into: ClassVar[dict[str, tuple[str, ...]]] = {}

    # What the verb is. From these, ledger/permissions.py decides who may use it.
    by_players: ClassVar[bool] = False  # players may use it; a command, for their own characters
    only_reads: ClassVar[bool] = False  # it shows the campaign, and enters nothing
    reads_journal: ClassVar[bool] = False  # its answer changes with every row, even a secret one


class Field(NamedTuple):
    name: str
    key: str  # as typed
    type: FieldType
    required: bool
    default: Any


@cache
def fields_of(struct: type[Record]) -> dict[str, Field]:
    """A struct's fields by name, in order."""
    return {
        field.name: Field(
            field.name,
            key := field.name.rstrip("_").replace("_", "-"),
            _type_of(field.type, key),
            field.required,
            field.default
            if field.default_factory is msgspec.NODEFAULT
            else field.default_factory(),
        )
        for field in msgspec.structs.fields(struct)
    }


def _type_of(annotation: Any, key: str) -> FieldType:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        kinds = [each for each in arguments[1:] if isinstance(each, FieldType)]
        return kinds[-1] if kinds else _type_of(arguments[0], key)
    if origin in (Union, types.UnionType):
        return _type_of(arguments[0], key)
    if origin is tuple and arguments[1:] == (...,):
        return ListOf(_type_of(arguments[0], key))
    if origin is Literal:
        return OneOf(key, arguments)
    if annotation is bool:
        return Switch()
    return Number() if annotation is int else FieldType()


@cache
def subject_fields(struct: type[Record]) -> tuple[str, ...]:
    return tuple(
        name
        for name, field in fields_of(struct).items()
        if isinstance(getattr(field.type, "member", field.type), SubjectField)
    )


def subjects_in(record: Record) -> list[int]:
    """The subjects that a command or an event names, in its fields such as `Who`."""
    found: list[int] = []
    for name in subject_fields(type(record)):
        value = getattr(record, name)
        if isinstance(value, tuple):
            found.extend(each for each in value if isinstance(each, int))
        elif value is not None:
            found.append(value)
    return found


def tag_of(struct: type[Record]) -> str:
    """The name that a command or an event is stored under: `GAME.what-it-is`."""
    return str(struct.__struct_config__.tag)


@cache
def game_of(struct: type[Record]) -> str:
    """The game that declares a verb or an event; `core` for those of no one game."""
    game, dot, _ = tag_of(struct).partition(".")
    return game if dot else CORE


def help_of(verb: type[Verb]) -> str:
    return inspect.cleandoc(verb.__doc__ or "")


@cache
def verb_name(verb: type[Verb]) -> str:
    """The words of a verb that are typed as they stand."""
    return " ".join(word for word in verb.usage.split() if word.islower())
