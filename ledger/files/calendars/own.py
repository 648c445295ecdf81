"""Our own calendar file, in TOML. Its keys are those of `Calendar`, and `today`."""

import datetime
from typing import Any

from ....domain.core import limits
from ....domain.core.calendars import Calendar
from ....domain.core.dates import read_date
from ....domain.core.errors import BadInput
from ....domain.core.names import slug
from ..shapes import shaped
from .contents import CalendarFile

_TOP_KEYS = ("today", "weekdays", "year-zero", "era")


class _File(Calendar, frozen=True):
    today: str = ""


def read(tree: dict[str, Any], title: str) -> CalendarFile:
    tree = {"name": title} | _tidied(tree)
    months = tree.get("months")
    if isinstance(months, dict):
        raise BadInput("Each month starts with [[months]], in double brackets.")
    for month in months if isinstance(months, list) else ():
        if isinstance(month, dict) and (key := next((k for k in _TOP_KEYS if k in month), "")):
            raise BadInput(f'"{key}" is not a key of a month. Move it above the first [[months]].')
    today = shaped(tree, _File).today
    calendar = shaped({key: each for key, each in tree.items() if key != "today"}, Calendar)
    calendar.check()
    try:
        return CalendarFile(calendar, read_date(calendar, today) if today else None)
    except BadInput as error:
        raise BadInput(f'In "today": {error}') from None


def _tidied(value: Any, key: str = "") -> Any:
    """Keys however they are cased and joined, and text that was written without its quotes."""
    match value:
        case dict():
            keys = (slug(each.replace("_", " ")) for each in value)
            return {key: _tidied(each, key) for key, each in zip(keys, value.values(), strict=True)}
        case list():
            return [_tidied(each) for each in value]
        case datetime.date():
            return value.isoformat().partition("T")[0]
        case int() if abs(value) > limits.NUMBER:
            raise BadInput(f"A number is too large: numbers stop at {limits.NUMBER:,}.")
        case int() if key == "years":
            return str(value)
        case str():
            return " ".join(value.split())
    return value
