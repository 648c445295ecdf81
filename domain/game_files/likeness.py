"""`like`: a move that takes from another whatever it does not say itself."""

from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec.structs import fields, replace

from .definition import Move, Outcome
from .parameters import usage_names

S = TypeVar("S", Move, Outcome)

_JOINED = ("let", "args", "set", "change", "add", "remove")  # key by key


def resolved(moves: Mapping[str, Move]) -> dict[str, Move]:
    """A move can be like one above it."""
    found: dict[str, Move] = {}
    for name, move in moves.items():
        if model := found.get(move.like):
            usage = " ".join([name, *model.usage.split()[1:]]) if model.usage else ""
            taken = usage_names(move.usage or usage)
            args = {key: it for key, it in model.args.items() if key in taken}
            lent = replace(model, usage=usage, args=args, help="", example="", tell="")
            merged = _over(lent, move)
            own = {it.name: it for it in move.outcomes}
            shared = [_over(it, own.pop(it.name, it)) for it in model.outcomes]
            move = replace(merged, outcomes=(*own.values(), *shared))
        found[name] = move
    return found


def _over(model: S, own: S) -> S:
    given: dict[str, Any] = {}
    for field in fields(own):
        value = getattr(own, field.name)
        if field.name in _JOINED:
            given[field.name] = getattr(model, field.name) | value
        elif value not in (field.default, {}):
            given[field.name] = value
    return replace(model, **given)
