"""TOML as people type it, read into dicts and lists."""

import re
from typing import Any

from . import limits
from .errors import BadInput
from .nesting import check_nesting, too_deep

_STRING = r""""(?>[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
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
_QUOTES = "Put text and formulas in quotes."
_HINTS = {
    "Invalid value": _QUOTES,
    "Expected newline": _QUOTES,
    "Unclosed inline table": f"{_QUOTES} Put a comma between each two keys.",
    "Cannot overwrite": "A key stands only once under its heading.",
    "Cannot declare": "A heading stands only once. For a list of them, write [[heading]].",
}


def read_toml(name: str, text: str) -> dict[str, Any]:
    import tomllib

    text = re.sub(_SLIP, _plain_toml, text)
    if re.search(_DEEP_KEY, text):  # the parser's cost grows with the square of a key's depth
        raise too_deep(name)
    try:
        tree = tomllib.loads(text, parse_float=str)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(
            f"{name} is not valid TOML: {str(error)[-300:]}.{_advice(error, text)}"
        ) from None
    except RecursionError:
        raise too_deep(name) from None
    except ValueError:  # of a number with thousands of digits
        raise too_large(name) from None
    check_nesting(tree, name)
    return tree


def _advice(error: Exception, text: str) -> str:
    """The line at fault, and what usually mends it."""
    place = re.search(r"at line ([0-9]+)", str(error))
    line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
    if not (line and line.isprintable()):
        return ""
    hint = next((it for start, it in _HINTS.items() if str(error).startswith(start)), "")
    if line.count("{") > line.count("}"):
        hint = "What is in { } must stay on one line."
    return f"\n  {line[:200]}" + (f"\n{hint}" if hint else "")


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


def too_large(name: str) -> BadInput:
    return BadInput(f"{name} has a number that is too large: numbers stop at {limits.NUMBER:,}.")
