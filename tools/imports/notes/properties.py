"""A note's properties: the YAML at its top."""

import re
from contextlib import suppress

from ....domain.core import limits
from ..context import letters

Properties = dict[str, list[str]]  # the values of each key

_NOTHING = ("", "null", "~")


def read(text: str) -> Properties:
    """Key by key, so that a slip in one line cannot lose the `secret: true` of another."""
    found: Properties = {}
    for chunk in re.split(r"\n(?=[^\s#-])", text):
        key, colon, rest = chunk.partition(":")
        if colon and letters(key) and not key.lstrip().startswith("#"):
            found[key.strip(" \n\"'")] = [it for it in _values(rest) if it.strip() not in _NOTHING]
    return found


def _values(text: str) -> list[str]:
    import yaml  # type: ignore[import-untyped]

    # YAML would take a bare [[link]] for a list, and a #tag for a comment.
    if len(text) > limits.TEXT or text.lstrip(" ").startswith(("[[", "#")):
        return [text.strip()]
    quoted = re.sub(r"(?m)^(\s*- +)(\[\[[^'\n]*|#[^'\n]*)$", r"\1'\2'", text)
    with suppress(yaml.YAMLError, RecursionError, ValueError, OverflowError):  # as for "\UFFFFFFFF"
        value = yaml.load(f"key: {quoted}", yaml.BaseLoader)["key"]  # which makes only text
        members = value if isinstance(value, list) else [value]
        if all(isinstance(each, str) for each in members):
            # PyYAML leaves an emoji that is escaped as in JSON in its two halves.
            return [each.encode("utf-16", "surrogatepass").decode("utf-16") for each in members]
    return [text.strip()]


def values(properties: Properties, *keys: str) -> list[str]:
    """The values of these keys in turn, however the note spells them."""
    spelt = {letters(key): found for key, found in properties.items()}
    return [value for key in keys for value in spelt.get(key, [])]
