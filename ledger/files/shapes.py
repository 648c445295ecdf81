"""A file's dicts and lists as structs. A mistake is named in the file's own words."""

from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from ...domain.core.errors import BadInput
from ...domain.core.names import listed, suggestion

T = TypeVar("T")


def shaped(tree: object, shape: type[T]) -> T:
    """A number may be written as text."""
    try:
        return msgspec.convert(tree, shape, strict=False)
    except msgspec.ValidationError as error:
        # msgspec's own message speaks of types, and counts from 0.
        mistakes = _mistakes(tree, inspect.type_info(shape), "the file", ())
        raise BadInput(next(mistakes, f"{str(error)[:200]}.")) from None


def _mistakes(value: Any, shape: inspect.Type, key: str, within: tuple[str, ...]) -> Iterator[str]:
    """`within` names the members of lists that hold the value, from the outside in."""
    place = f"In {', '.join(within)}: " if within else ""
    if isinstance(shape, inspect.UnionType):
        fitting = [each for each in shape.types if not any(_mistakes(value, each, key, within))]
        yield from () if fitting else _mistakes(value, shape.types[0], key, within)
    elif isinstance(shape, inspect.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field for field in shape.fields}
        for name in value if shape.forbid_unknown_fields else ():
            if name not in fields:
                hint = suggestion(name, fields) or f" The keys are {listed(fields)}."
                yield f'{place}There is no key "{name[:80]}".{hint}'
        for name, field in fields.items():
            if name in value:
                yield from _mistakes(value[name], field.type, name, within)
            elif field.required:
                yield f'{place}The key "{name}" is missing.'
    elif isinstance(shape, inspect.DictType) and isinstance(value, dict):
        for each in value.values():
            yield from _mistakes(each, shape.value_type, key, within)
    elif isinstance(shape, inspect.CollectionType) and isinstance(value, list):
        if shape.max_length is not None and len(value) > shape.max_length:
            yield f'{place}"{key}" has too many members: {shape.max_length:,} at most.'
        if len(value) < (shape.min_length or 0):
            yield f'{place}"{key}" is empty.'
        for number, each in enumerate(value, 1):
            title = each.get("name") if isinstance(each, dict) else None
            member = f"{key.removesuffix('s')} {number}"
            if isinstance(each, dict):
                named = f"{member} ({title[:80]})" if isinstance(title, str) else member
                yield from _mistakes(each, shape.item_type, member, (*within, named))
            else:
                yield from _mistakes(each, shape.item_type, member, within)
    elif wanted := _wanted(value, shape):
        kinds: dict[type, str] = {dict: "a table", list: "a list"}
        given = kinds.get(type(value)) or str(value)[:80]
        yield f'{place}"{key}" must be {wanted}, not {given}.'


def _wanted(value: object, shape: inspect.Type) -> str:
    """What the value should be, or nothing if it is that."""
    match shape:
        case inspect.IntType(ge=int(least), le=int(most)):
            number = _converted(value, int)
            fits = number is not None and least <= number <= most
            return "" if fits else f"a whole number from {least:,} to {most:,}"
        case inspect.IntType():
            return "a whole number" if _converted(value, int) is None else ""
        case inspect.BoolType():
            return "true or false" if _converted(value, bool) is None else ""
        case inspect.StrType():
            return "" if isinstance(value, str) else "text in quotes"
        case inspect.CollectionType():
            return "a list in [ ]"
        case inspect.StructType(fields=fields) if needed := [it for it in fields if it.required]:
            return f"a table with {listed(field.encode_name for field in needed)}"
        case inspect.StructType() | inspect.DictType():
            return "a table"
        case inspect.NoneType():
            return "" if value is None else "empty"
    return ""


def _converted(value: object, kind: type[T]) -> T | None:
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError:
        return None
