"""A house-rule file, read into the settings that its `rules load` entry stores."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from ..domain.core.errors import BadInput
from ..domain.core.game import dotted
from ..domain.core.house_rules import LoadRules
from ..domain.core.kinds import plain
from ..domain.core.names import slug
from ..domain.core.rule_data import shown
from .text_files import read_text, unfenced


def with_settings(command: LoadRules, folder: Path | None) -> LoadRules:
    """The command with its file's settings in place of the file's name."""
    if not command.file:
        return command
    if folder is None:
        raise BadInput("Files cannot be read from here. Give the rules as KEY=VALUE words.")
    # Path.expanduser would raise for a name like ~rules.toml.
    settings = _read(folder / os.path.expanduser(command.file))  # noqa: PTH111
    return replace(command, file="", fields=settings | command.fields)


def _read(path: Path) -> dict[str, str]:
    import tomllib

    text = unfenced(read_text(path))
    try:
        tree = tomllib.loads(text, parse_float=str)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        try:
            tree = tomllib.loads(_as_meant(text), parse_float=str)
        except (tomllib.TOMLDecodeError, RecursionError):
            raise BadInput(f"{path} is not valid TOML: {error}.") from None
    settings = {}
    for key, value in dotted(tree).items():
        members = value if isinstance(value, tuple) else (value,)
        if not all(isinstance(member, bool | int | str) for member in members):
            raise BadInput(
                f"{path}: {key} must be a number, true or false, text, or a list of those."
            )
        if re.search(r"[=/\\]|^-|^$", name := ".".join(map(slug, key.split(".")))):
            raise BadInput(f'{path}: "{key}" cannot be the name of a rule.')
        settings[name] = plain(",".join(map(shown, members)))
    return settings


def _as_meant(text: str) -> str:
    """Undo what a word processor does to TOML, and take yes and no as `rules show` prints them."""
    text = re.sub("[“”„]", '"', text).replace("\N{NO-BREAK SPACE}", " ")
    return re.sub(
        r"(?im)(=[ \t]*)(yes|no|true|false)\b(?=[ \t]*(#.*)?$)",
        lambda found: found[1] + ("true" if found[2].lower() in ("yes", "true") else "false"),
        text,
    )
