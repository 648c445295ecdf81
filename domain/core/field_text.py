"""Reading the plainest values from a user's text: numbers, yes and no, names and lists."""

import re

from . import limits
from .errors import BadInput
from .names import fold, slug

_INTEGER = re.compile(r"[+-]?[0-9]+")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_YES_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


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
