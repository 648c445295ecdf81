"""A game file, read into the text that its `rules add` entry stores."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from ...domain.core import limits
from ...domain.core.errors import BadInput
from ...domain.game_files.add_rules import AddRules, is_path
from .text import encoding_named, read_text, typed_path, unfenced
from .trees import parse_toml


def with_file_text(command: AddRules, folder: Path | None, warn: Callable[[str], None]) -> AddRules:
    """The command with its file's text in place of the file's folder and encoding."""
    if command.file_text or not is_path(command.game):
        return command
    if folder is None:
        raise BadInput("Files cannot be read from here. Load the game in a terminal.")
    path = typed_path(folder, command.game)
    text = read_text(
        path, command.encoding and encoding_named(command.encoding), limits.RULE_FILE_BYTES
    )
    if len(text.content) > limits.GAME_FILE:
        raise BadInput(
            f"{path} is too long: a game file has {limits.GAME_FILE:,} characters at most."
        )
    if not parse_toml(path, text.content):  # here, an error can name the file
        raise BadInput(f"{path} is empty.")
    for note in text.notes:
        warn(f"{path}: {note}")
    name = path.name if is_path(path.name) else f"./{path.name}"
    return replace(command, game=name, encoding="", file_text=unfenced(text.content))
