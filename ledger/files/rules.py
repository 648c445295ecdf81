"""A house-rule file, read into the settings that its `rules load` entry stores."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ...domain.common.house_rules import LoadRules
from ...domain.core import limits
from ...domain.core.errors import BadInput
from ...domain.core.field_text import one_line
from ...domain.core.game import dotted
from ...domain.core.names import slug
from ...domain.core.rule_data import shown
from .nesting import check_nesting, too_deep
from .text import encoding_named, read_text, unfenced

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_DEEP_KEY = rf"(?:\.[ \t]*+(?:[\w-]++|{_STRING})[ \t]*+){{{limits.NESTING}}}"
_SLIP = "(?im)" + "|".join(
    [
        # Strings and comments come first, so that nothing inside them is taken for a slip.
        r'"""[\s\S]*?(?:"""|\Z)',
        r"'''[\s\S]*?(?:'''|\Z)",
        _STRING,
        r"#.*",
        r'(?!"[^"“”„\n]*+")["“”„](?P<quoted>[^"“”„\n]*+)["“”„]',
        r'".*',  # never closed
        r"=[^\S\n]*+(?P<switch>yes|no|true|false)(?=[^\S\n]*+(?:#|$))",
        r"(?P<space>\xa0)",
    ]
)


def with_settings(
    command: LoadRules, folder: Path | None, warn: Callable[[str], None]
) -> LoadRules:
    """The command with its file's settings in place of the file's name and encoding."""
    if not command.file:
        return command
    if folder is None:
        raise BadInput("Files cannot be read from here. Give the rules as KEY=VALUE words.")
    # Every rule's key starts with a game and a dot, so this word is never one of them.
    fields = dict(command.fields)
    encoding = encoding_named(fields.pop("encoding")) if "encoding" in fields else ""
    # Path.expanduser would raise for a name like ~rules.toml.
    path = folder / os.path.expanduser(command.file)  # noqa: PTH111
    text = read_text(path, encoding, limits.RULE_FILE_BYTES)
    settings = _settings(path, _parse(path, unfenced(text.content)))
    for note in text.notes:
        warn(f"{path}: {note}")
    return replace(command, file="", fields=settings | fields)


def _parse(path: Path, text: str) -> dict[str, Any]:
    import tomllib

    text = re.sub(_SLIP, _plain_toml, text)
    if re.search(_DEEP_KEY, text):  # the parser's cost grows with the square of a key's depth
        raise too_deep(str(path))
    try:
        tree = tomllib.loads(text, parse_float=str)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} is not valid TOML: {str(error)[-300:]}.") from None
    except RecursionError:
        raise too_deep(str(path)) from None
    except ValueError:  # of a number with thousands of digits
        raise _too_large(path) from None
    check_nesting(tree, str(path))
    return tree


def _plain_toml(found: re.Match[str]) -> str:
    """Undo what a word processor does to TOML, and take yes and no as `rules show` prints them."""
    match found.lastgroup:
        case "quoted":
            return f'"{found["quoted"]}"'
        case "switch":
            return "= true" if found["switch"].lower() in ("yes", "true") else "= false"
        case "space":
            return " "
    return found[0]


def _too_large(path: Path) -> BadInput:
    return BadInput(f"{path} has a number that is too large: numbers stop at {limits.NUMBER:,}.")


def _settings(path: Path, tree: dict[str, Any]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for key, value in dotted(tree):
        if len(settings) == limits.SETTINGS:
            raise BadInput(f"{path} sets too many rules: {limits.SETTINGS:,} at most.")
        if len(key) > limits.TEXT:
            raise BadInput(
                f'{path}: the key "{key[:20]}…" is too long: {limits.TEXT:,} characters at most.'
            )
        members = value if isinstance(value, tuple) else (value,)
        if not all(isinstance(member, bool | int | str) for member in members):
            raise BadInput(
                f"{path}: {key} must be a number, true or false, text, or a list of those."
            )
        if any(isinstance(member, int) and abs(member) > limits.NUMBER for member in members):
            raise _too_large(path)
        if re.search(r"[=/\\]|^-|^$", name := ".".join(map(slug, key.split(".")))):
            raise BadInput(f'{path}: "{key}" cannot be the name of a rule.')
        settings[name] = one_line(",".join(map(shown, members)))
    return settings
