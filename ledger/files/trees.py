"""TOML and JSON, read into dicts and lists."""

import json
from pathlib import Path
from typing import Any

from ...domain.core.errors import BadInput
from ...domain.core.nesting import check_nesting, too_deep
from ...domain.core.toml_text import read_toml, too_large
from .text import unfenced


def parse_toml(path: Path, text: str) -> dict[str, Any]:
    return read_toml(str(path), unfenced(text))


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
        raise too_large(str(path)) from None
    check_nesting(tree, str(path))
    return tree


def _filled(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key.strip(): value for key, value in pairs if value not in (None, "", [])}
