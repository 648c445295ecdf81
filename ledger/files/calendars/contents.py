"""What a calendar file holds, whatever its format, and what the formats share in reading it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import unescape
from typing import Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from ....domain.core import limits
from ....domain.core.calendars import Calendar, Date
from ....domain.core.names import listed, slug

Number = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]
Days = Annotated[int, Meta(ge=0, le=limits.MONTH_DAYS)]

NO_SUCH_DAY = "the calendar has no such day"
NO_TODAY = "Its current date is not a day of the calendar. To set one: date DATE"


class Occasion(NamedTuple):
    """A note or an event of another program."""

    name: str
    date: Date | None  # the year of a yearly one means nothing
    yearly: bool = False
    secret: bool = False
    html: str = ""
    secret_html: str = ""
    lasts: bool = False  # for more than a day
    problem: str = ""  # why it has no date


class CalendarFile(NamedTuple):
    calendar: Calendar
    today: Date | None
    occasions: Sequence[Occasion] = ()
    remarks: Sequence[str] = ()


def plain(name: str) -> str:
    """A name as a web page shows it."""
    return " ".join(unescape(name).split())


def distinct(names: Iterable[str], noun: str, remarks: list[str]) -> tuple[str, ...]:
    """Names that tell months or weekdays apart. The other programs do that by their place."""
    found: dict[str, str] = {}
    for place, given in enumerate(map(plain, names), 1):
        name = given
        if not slug(name) or (noun == "month" and not re.search(r"[^\W\d_]", name)):
            name = f"{noun.capitalize()} {name or place}"
        stem, number = name, 1
        while slug(name) in found:
            number += 1
            name = f"{stem} ({number})"
        if name != given:
            remarks.append(f'Each {noun} needs a name of its own, so "{given}" is called {name}.')
        found[slug(name)] = name
    return tuple(found.values())


def with_weekday(calendar: Calendar, year: int, weekday: int) -> Calendar:
    """The calendar in which this year starts at this place in the week."""
    if not calendar.weekdays:
        return calendar
    first = weekday - calendar.count(Date(year, 0, 1), in_week=True)
    return replace(calendar, first_weekday=calendar.weekdays[first % len(calendar.weekdays)])


def left_out(parts: Mapping[str, object]) -> list[str]:
    """One remark for all those parts of a file that it has."""
    names = [name for name, part in parts.items() if part]
    return [f"Left out: {listed(names)}."] if names else []
