"""A calendar file, read into the definition that its `calendar load` entry stores."""

from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ....domain.common.time import LoadCalendar
from ....domain.core import limits
from ....domain.core.calendars import Calendar
from ....domain.core.errors import BadInput
from ..rules import _parse
from ..text import encoding_named, read_text, unfenced


def with_definition(
    command: LoadCalendar, folder: Path | None, warn: Callable[[str], None]
) -> LoadCalendar:
    """The command with its file's calendar in place of the file's name and encoding."""
    if not command.file:
        return command
    if folder is None:
        raise BadInput("Files cannot be read from here. Load the calendar in a terminal.")
    path = folder / command.file
    encoding = command.encoding and encoding_named(command.encoding)
    text = read_text(path, encoding, limits.RULE_FILE_BYTES)
    tree = _parse(path, unfenced(text.content))
    today = str(tree.pop("today", ""))
    try:
        calendar = msgspec.convert(tree, Calendar)
    except msgspec.ValidationError as error:
        raise BadInput(f"{path} is not a calendar: {error}.") from None
    for note in text.notes:
        warn(f"{path}: {note}")
    return replace(command, file="", encoding="", definition=calendar, today=command.today or today)
