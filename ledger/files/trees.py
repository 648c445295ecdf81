"""TOML and JSON, read into dicts and lists."""

import json
import re
from pathlib import Path
from typing import Any

from ...domain.core import limits
from ...domain.core.errors import BadInput
from .nesting import check_nesting, too_deep
from .text import unfenced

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


def parse_toml(path: Path, text: str) -> dict[str, Any]:
    import tomllib

    text = re.sub(_SLIP, _plain_toml, unfenced(text))
    if re.search(_DEEP_KEY, text):  # the parser's cost grows with the square of a key's depth
        raise too_deep(str(path))
    try:
        tree = tomllib.loads(text, parse_float=str)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} is not valid TOML: {str(error)[-300:]}.") from None
    except RecursionError:
        raise too_deep(str(path)) from None
    except ValueError:  # of a number with thousands of digits
        raise too_large(path) from None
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


def too_large(path: Path) -> BadInput:
    return BadInput(f"{path} has a number that is too large: numbers stop at {limits.NUMBER:,}.")


def parse_json(path: Path, text: str) -> Any:
    """A key with no value is left out: programs write that as null, "" or [] alike."""
    try:
        tree = json.loads(unfenced(text), object_pairs_hook=_filled, strict=False)
    except json.JSONDecodeError as error:
        raise BadInput(
            f"{path}:{error.lineno}: This is not valid JSON, at column {error.colno}: {error.msg}."
        ) from None
    except RecursionError:
        raise too_deep(str(path)) from None
    except ValueError:  # of a number with thousands of digits
        raise too_large(path) from None
    check_nesting(tree, str(path))
    return tree


def _filled(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key.strip(): value for key, value in pairs if value not in (None, "", [])}
