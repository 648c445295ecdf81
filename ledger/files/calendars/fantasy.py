"""The export of Fantasy Calendar: its year, its current date and its events."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from ....domain.core.calendars import Date
from ....domain.core.dates import written
from ....domain.core.names import fold
from ..shapes import shaped
from .contents import (
    NO_SUCH_DAY,
    NO_TODAY,
    CalendarFile,
    Occasion,
    left_out,
    plain,
    with_weekday,
)
from .fantasy_file import Day, Era, Event, EventRule, Export
from .fantasy_year import Year

KEYS = ("static_data", "dynamic_data")
_NO_FIXED_DAY = "it has no fixed day"
_EXACTLY, _IN_THE_YEAR = "0", "7"  # how a condition compares


def read(tree: dict[str, Any], title: str) -> CalendarFile:
    export, remarks = shaped(tree, Export), list[str]()
    data, now = export.static_data, export.dynamic_data
    year = Year(data, plain(export.name) or title, remarks)
    calendar, today = year.calendar, _date(year, now)
    # Days are counted from the start of the first year, less those that an era cut off a year.
    first = 0 if calendar.year_zero else 1
    skipped, weekday = calendar.number(Date(first, 0, 1)), data.year_data.first_day - 1
    for end in _early_ends(year, data.eras, remarks):
        if today and end.year < today.year:
            following = Date(end.year + 1, 0, 1)
            skipped += calendar.number(following) - calendar.number(end) - 1
            last = end._replace(day=end.day + 1 if calendar.months[end.month].in_week else 1)
            weekday -= calendar.count(following, in_week=True) - calendar.count(last, in_week=True)
    if not (today and now):
        remarks.append(NO_TODAY)
    elif now.epoch not in (None, count := calendar.number(today) - skipped):
        remarks.append(
            f"The file counts {now.epoch:,} days before {written(calendar, today)}, but its months "
            f"and leap days give {count:,} here. Check today's weekday and the leap years."
        )
    parts = {"moons": data.moons, "seasons and weather": data.seasons.get("data")}
    parts |= {"eras": data.eras, "cycles": data.cycles.get("data")}
    parts |= {"the time of day": data.clock.get("enabled")}
    return CalendarFile(
        with_weekday(calendar, first, weekday),
        today,
        list(_occasions(export, year, today)),
        [*left_out(parts), *remarks],
    )


def _date(year: Year, day: Day | None) -> Date | None:
    return year.date(day.year, day.timespan, day.day) if day else None


def _early_ends(year: Year, eras: list[Era], remarks: list[str]) -> Iterator[Date]:
    """The last day of each year that an era cuts short."""
    for era in (each for each in eras if not each.settings.starting_era):
        if era.settings.restart:
            remarks.append(f"The era {plain(era.name)} counts years anew. Here they run on.")
        if era.settings.ends_year:
            remarks.append(
                f"The era {plain(era.name)} ends a year early. Here that year has all its days, "
                "so weekdays on the far side of it from today may differ."
            )
            if end := _date(year, era.date):
                yield end


def _occasions(export: Export, year: Year, today: Date | None) -> Iterator[Occasion]:
    settings, source = export.static_data.settings, export.static_data.event_data or export
    hidden: dict[str, bool] = {}  # an event names its category by its id or by its name
    for category in source.categories:
        for key in (_key(category.id), _key(category.name)):
            hidden[key] = hidden.get(key, False) or category.category_settings.hide
    any_hidden = any(hidden.values())
    for event in source.events:
        found = _occasion(event, year, today.year if today else 1)
        group = event.event_category_id
        in_hidden_group = str(group) != "-1" and hidden.get(_key(group), any_hidden)
        ahead = not found.yearly and not (found.date and today and found.date <= today)
        yield found._replace(
            secret=settings.hide_events
            or event.settings.hide
            or event.settings.hide_full
            or in_hidden_group
            or (settings.only_reveal_today and ahead)
        )


def _key(name: str | int) -> str:
    return "".join(filter(str.isalnum, fold(plain(str(name)))))


def _occasion(event: Event, year: Year, this_year: int) -> Occasion:
    name = plain(event.name)
    match _fixed(event.data):
        case {"Year": shown, "Month": month, "Day": day}:
            date, yearly = year.date(shown, month, day), False
        case {"Month": month, "Day": day}:
            date = year.date(this_year, month, day) or year.date(this_year, month, day, leap=True)
            yearly = True
        case {"Month": month, **rest} if not rest and not year.date(1, month, 2, leap=True):
            date, yearly = year.date(this_year, month, 1, leap=True), True  # a month of one day
        case _:
            return Occasion(name, None, problem=_NO_FIXED_DAY)
    # Older exports escape their HTML once more.
    html = event.description if "<" in event.description else unescape(event.description)
    lasts = event.data.has_duration and event.data.duration > 1
    return Occasion(name, date, yearly, html=html, lasts=lasts, problem="" if date else NO_SUCH_DAY)


def _fixed(rule: EventRule) -> dict[str, int]:
    """The year, month and day that an event asks for. Nothing if it asks for anything else."""
    if len(rule.date) == 3:
        return dict(zip(("Year", "Month", "Day"), rule.date, strict=True))
    found: dict[str, int] = {}
    for condition in _flat(rule.conditions):
        match condition:
            case ["&&"]:
                continue
            case [str(what), how, list(values)] if all(
                re.fullmatch("-?[0-9]{1,9}", str(each)) for each in values
            ):
                asked = _asked(what, str(how), [int(each) for each in values])
            case _:
                return {}
        if not asked or any(found.get(key, each) != each for key, each in asked.items()):
            return {}
        found |= asked
    return found


def _asked(what: str, how: str, numbers: list[int]) -> dict[str, int]:
    if how == _EXACTLY and what == "Date" and len(numbers) >= 3:
        return dict(zip(("Year", "Month", "Day"), numbers, strict=False))
    if how == _EXACTLY and what in ("Year", "Month", "Day") and len(numbers) == 1:
        return {what: numbers[0]}
    return {"Month": 0, "Day": 1} if (what, how, numbers) == ("Day", _IN_THE_YEAR, [1]) else {}


def _flat(conditions: list[Any]) -> Iterator[Any]:
    """Without the groups that are only brackets."""
    for condition in conditions:
        match condition:
            case ["", list(group)]:
                yield from _flat(group)
            case _:
                yield condition
