"""A move's usage line, read into the words that it takes."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Literal, NamedTuple

from ..core.errors import BadInput
from ..core.field_text import integer
from ..core.names import listed
from .definition import Argument, Move, Value
from .reading import as_name
from .state import Result

_WORD = re.compile(r"(\[)?([^\W\d_][\w-]*+)(?:(=)([^\s\[\]]*+))?(?(1)\])")
_CHARACTERS = ("who", "target")

ParameterKind = Literal["character", "outcome", "switch", "number", "text", "rolled", "dice"]


class Parameter(NamedTuple):
    name: str
    kind: ParameterKind
    positional: bool
    required: bool
    default: bool | int | str | None = None
    choices: tuple[str, ...] = ()
    min: int | None = None
    max: int | None = None

    def problem(self, value: bool | int | str) -> str:
        """Why it cannot take a value, if it cannot."""
        if type(value) is not {"switch": bool, "number": int}.get(self.kind, str):
            return f"{self.name} cannot be {value}."
        if self.choices and value not in self.choices:
            return f"{self.name} must be {listed(self.choices, 'or')}, not {value}."
        if isinstance(value, int) and self.min is not None and value < self.min:
            return f"{self.name} must be {self.min} or more, not {value}."
        if isinstance(value, int) and self.max is not None and value > self.max:
            return f"{self.name} must be {self.max} or less, not {value}."
        return ""


def usage_words(name: str, move: Move) -> list[str]:
    return (move.usage or f"{name} WHO").split()


def usage_names(usage: str) -> set[str]:
    return {as_name(found[2]) for found in map(_WORD.fullmatch, usage.split()[1:]) if found}


def parameters(name: str, move: Move, constants: Mapping[str, Result]) -> Iterator[Parameter]:
    """Those that can be read. The checker reports the others."""
    seen = set()
    for word in usage_words(name, move)[1:]:
        try:
            found = read_parameter(word, move, constants)
        except BadInput:
            continue
        if found.name not in seen:
            seen.add(found.name)
            yield found


def read_parameter(word: str, move: Move, constants: Mapping[str, Result]) -> Parameter:
    found = _WORD.fullmatch(word)
    name = as_name(found[2]) if found else ""
    if not (found and is_word(name) and (found[2].isupper() or found[2].islower())):
        raise BadInput(f'"{word[:80]}" is none of these: NAME, [NAME], [NAME=1], name=, [name=1].')
    optional, positional, default = bool(found[1]), found[2].isupper(), found[4]
    if name in _CHARACTERS or name == "outcome":
        if default or not (positional or found[3]):
            raise BadInput(f"Write {name} as {name.upper()} or as {name}=, with no default.")
        kind: ParameterKind = "outcome" if name == "outcome" else "character"
        return Parameter(name, kind, positional, not optional)
    if not (positional or found[3]):
        if not optional:
            raise BadInput(f"Write {word} as {word.upper()}, or as the switch [{word}].")
        return Parameter(name, "switch", positional=False, required=False, default=False)
    spec = move.args.get(name, Argument())
    choices = all_choices(spec, constants)
    kind = "text" if choices else spec.type or "number"
    required = not (optional or default)
    parameter = Parameter(name, kind, positional, required, None, choices, spec.min, spec.max)
    if not default:
        return parameter
    value = integer(default) if kind == "number" else as_name(default) if choices else default
    if problem := parameter.problem(value):
        raise BadInput(problem)
    return parameter._replace(default=value)


def all_choices(spec: Argument | Value, constants: Mapping[str, Result]) -> tuple[str, ...]:
    groups = (choices_from(group, constants) for group in spec.choices_from)
    return tuple(dict.fromkeys(chain(spec.choices, *groups)))


def choices_from(group: str, constants: Mapping[str, Result]) -> tuple[str, ...]:
    """The members of a list among the constants, or the keys of a table there."""
    if isinstance(listing := constants.get(group), tuple):
        return tuple(as_name(str(each)) for each in listing)
    below = (key[len(group) + 1 :] for key in constants if group and key.startswith(f"{group}."))
    return tuple(dict.fromkeys(key.partition(".")[0] for key in below))


def is_word(name: str) -> bool:
    """Whether it can be a verb or an argument. A usage tells those apart by their letter case."""
    cased = name.islower() and name.upper().lower() == name
    return cased and bool(re.fullmatch(r"[^\W\d_][^\W_]*+(?>-[^\W\d_][^\W_]*+)*+", name))
