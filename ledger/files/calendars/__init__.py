"""A calendar file, read into the definition that its `calendar load` entry stores."""

import re
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from ....domain.common.time import LoadCalendar
from ....domain.core import limits
from ....domain.core.dates import written
from ....domain.core.errors import BadInput
from ....domain.core.names import counted
from ..text import check_size, encoding_named, read_text, typed_path, unfenced
from ..trees import parse_json, parse_toml
from . import fantasy, own, simple
from .contents import CalendarFile

_JSON_KEYS = (
    r'"(?:(?:static|dynamic)_data|calendar)"\s*:\s*\{|"(?:calendars|monthSettings)"\s*:\s*\['
)
_TOML_KEYS = r"(?im)^\s*+(?:\[+ *months? *\]|months\s*=)"


def is_calendar(start: str) -> bool:
    """Whether a file that starts with this text is meant as a calendar."""
    if re.match(r"\s*+(?:```\w*\s*+)?[{]", start):
        return bool(re.search(_JSON_KEYS, start)) and '"characteristics"' not in start.lower()
    return bool(re.search(_TOML_KEYS, start))


def read_calendar(path: Path, encoding: str = "") -> CalendarFile:
    text = read_text(path, encoding, limits.JSON_BYTES)
    if not text.content.strip():
        raise BadInput(f"{path} is empty.")
    if path.suffix.lower() == ".json" or unfenced(text.content).lstrip().startswith("{"):
        tree = parse_json(path, text.content)
        if not isinstance(tree, dict) or not tree.keys() & {*fantasy.KEYS, *simple.KEYS}:
            raise BadInput(f"{path} is not an export of Simple Calendar or Fantasy Calendar.")
        read = fantasy.read if tree.keys() & fantasy.KEYS else simple.read
    else:
        check_size(len(text.content), limits.RULE_FILE_BYTES, str(path))
        tree, read = parse_toml(path, text.content), own.read
    try:
        found = read(tree, path.stem[:1].upper() + path.stem[1:])
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    return found._replace(remarks=(*text.notes, *found.remarks))


def with_definition(
    command: LoadCalendar, folder: Path | None, warn: Callable[[str], None]
) -> LoadCalendar:
    """The command with its file's calendar in place of the file's name and encoding."""
    if not command.file:
        return command
    if folder is None:
        raise BadInput("Files cannot be read from here. Load the calendar in a terminal.")
    path = typed_path(folder, command.file)
    found = read_calendar(path, command.encoding and encoding_named(command.encoding))
    for remark in found.remarks:
        warn(f"{path}: {remark}")
    if count := sum(each.date is not None for each in found.occasions):
        warn(f"{path} has {counted(count, 'occasion')} too. To add them, use import.")
    today = command.today or (written(found.calendar, found.today) if found.today else "")
    return replace(command, file="", encoding="", definition=found.calendar, today=today)
