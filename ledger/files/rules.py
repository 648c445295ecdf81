"""A house-rule file, read into the settings that its `rules load` entry stores."""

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
from ...domain.core.toml_text import too_large
from .text import encoding_named, read_text, typed_path
from .trees import parse_toml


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
    path = typed_path(folder, command.file)
    text = read_text(path, encoding, limits.RULE_FILE_BYTES)
    settings = _settings(path, parse_toml(path, text.content))
    for note in text.notes:
        warn(f"{path}: {note}")
    return replace(command, file="", fields=settings | fields)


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
            raise too_large(str(path))
        if re.search(r"[=/\\]|^-|^$", name := ".".join(map(slug, key.split(".")))):
            raise BadInput(f'{path}: "{key}" cannot be the name of a rule.')
        settings[name] = one_line(",".join(map(shown, members)))
    return settings
