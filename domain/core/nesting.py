"""The limit on how deep a file's tables, lists, quotes and blocks may nest."""

from . import limits
from .errors import BadInput


def too_deep(place: str) -> BadInput:
    return BadInput(f"{place} is nested too deeply: {limits.NESTING} levels at most.")


def check_nesting(data: object, place: str) -> None:
    """Refuse dicts and lists that nest past the limit."""
    level = [data]
    for _ in range(limits.NESTING):
        level = [
            member
            for each in level
            if isinstance(each, dict | list)
            for member in (each.values() if isinstance(each, dict) else each)
            if isinstance(member, dict | list)
        ]
    if level:
        raise too_deep(place)
