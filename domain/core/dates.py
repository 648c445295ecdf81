"""Dates as text: the one way in which they print, and the many in which people write them."""

import re
from functools import lru_cache

from . import limits
from .calendars import Calendar, Date
from .errors import BadInput
from .names import counted, fold, listed, matches, suggestion

_NUMERIC = re.compile(r"(-?[0-9]{1,10})([-/.])([0-9]{1,3})\2([0-9]{1,10})")
_NUMBER = re.compile(r"(-?[0-9]{1,10})(?:st|nd|rd|th)?")
_WORD = re.compile(r"(?<![^\s,])-[0-9]+|[^\s,./-]+")
_FILLERS = ("of", "the", "in", "year", "day")


def written(calendar: Calendar, date: Date) -> str:
    """`14 Hammer 1492` or, for a month of one day, `Midsummer 1492`."""
    month = calendar.months[date.month]
    year = date.year if date.year > 0 or calendar.year_zero else date.year - 1
    return f"{month.name} {year}" if month.longest == 1 else f"{date.day} {month.name} {year}"


@lru_cache(maxsize=4096)
def stored_date(calendar: Calendar | None, text: str) -> Date | None:
    """The date that stored text stands for. Text from before this calendar may stand for none."""
    try:
        return read_date(calendar, text) if calendar and text else None
    except BadInput:
        return None


def read_date(calendar: Calendar, text: str, this_year: int | None = None) -> Date:
    """The date that a person means. One without a year is in `this_year`."""
    if numeric := _NUMERIC.fullmatch(text.strip()):
        return _numeric(calendar, numeric)
    month, words = _take_month(calendar, text)
    weekday, words = _take(words, calendar.weekdays, unless_number=True)
    words = [word for word in _take(words, [calendar.era])[1] if word not in _FILLERS]
    numbers = [int(found[1]) for found in map(_NUMBER.fullmatch, words) if found]
    if len(numbers) != len(words) or len(numbers) > 2:
        raise _not_a_date(calendar, text)
    day, year = _day_and_year(calendar, month, numbers, text)
    if year is None and this_year is None:
        raise BadInput(f'"{text}" needs a year, because the campaign has no date yet.')
    date = _checked(calendar, Date((this_year or 0) if year is None else year, month, day))
    if weekday is not None and (real := calendar.weekday(date)) != calendar.weekdays[weekday]:
        instead = f"it is a {real}" if real else "it is outside the week"
        raise BadInput(
            f"{written(calendar, date)} is not a {calendar.weekdays[weekday]}: {instead}."
        )
    return date


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def _take(
    words: list[str], names: tuple[str, ...] | list[str], *, unless_number: bool = False
) -> tuple[int | None, list[str]]:
    """The place of the longest name that stands whole among the words, and the other words."""
    for place, name in sorted(enumerate(map(_words, names)), key=lambda it: -len(it[1])):
        if name and not (unless_number and _NUMBER.fullmatch(name[0])):
            # From the end, since a name may start with a number, as the day before it does.
            for start in range(len(words) - len(name), -1, -1):
                if words[start : start + len(name)] == name:
                    return place, words[:start] + words[start + len(name) :]
    return None, words


def _take_month(calendar: Calendar, text: str) -> tuple[int, list[str]]:
    """The month, by its whole name or else by the start of it, and the other words."""
    names = [month.name for month in calendar.months]
    place, words = _take(_words(text), names)
    if place is not None:
        return place, words
    others = {*_FILLERS, *_words(" ".join((*calendar.weekdays, calendar.era)))}
    typed = [word for word in words if word not in others and not _NUMBER.fullmatch(word)]
    found = matches(" ".join(typed), dict(enumerate(names)))
    if len(found) > 1:
        choices = listed((names[each] for each in found), "or")
        raise BadInput(f'"{" ".join(typed)}" could be {choices}.')
    if not found:
        raise _not_a_date(calendar, text, suggestion(" ".join(typed), names))
    return found[0], [word for word in words if word not in typed]


def _day_and_year(
    calendar: Calendar, place: int, numbers: list[int], text: str
) -> tuple[int, int | None]:
    month = calendar.months[place]
    if len(numbers) == 2:
        day, year = numbers
        if day > max(99, month.longest) and 0 < year <= month.longest:  # the year came first
            day, year = year, day
        return day, _year(calendar, year)
    if month.longest == 1:
        return 1, _year(calendar, numbers[0]) if numbers else None
    if not numbers or numbers[0] > max(99, month.longest):
        raise BadInput(f'"{text}" needs a day, as in "1 {" ".join(text.split())}".')
    return numbers[0], None


def _year(calendar: Calendar, shown: int) -> int:
    if not (shown or calendar.year_zero):
        raise BadInput(f"The {calendar.name} calendar has no year 0.")
    return shown + 1 if shown < 0 and not calendar.year_zero else shown


def _numeric(calendar: Calendar, found: re.Match[str]) -> Date:
    """`1492-01-14`. With the year last, only a date that can be read in just one way."""
    first, second, third = int(found[1]), int(found[3]), int(found[4])
    readings = {(first, second, third)}
    if len(found[4]) > max(2, len(found[1])) or (found[2] != "-" and len(found[1]) < 3):
        readings = {(third, second, first), (third, first, second)}
    places = [place for place, month in enumerate(calendar.months) if not month.intercalary]
    dates = sorted(
        Date(_year(calendar, year), places[month - 1], day)
        for year, month, day in readings
        if 1 <= month <= len(places)
    )
    if not dates:
        raise BadInput(
            f"{found[0]} names no month: the {calendar.name} calendar has {len(places)}."
        )
    real = [date for date in dates if calendar.exists(date)] or dates[:1]
    if len(real) > 1:
        choices = listed((f'"{written(calendar, date)}"' for date in real), "or")
        raise BadInput(f"{found[0]} could be {choices}. Write the month's name.")
    return _checked(calendar, real[0])


def _checked(calendar: Calendar, date: Date) -> Date:
    check_year(date)
    if not calendar.exists(date):
        month, year = calendar.months[date.month], written(calendar, date).rpartition(" ")[2]
        if not (days := month.length(date.year)):
            raise BadInput(f"The year {year} has no {month.name}.")
        raise BadInput(
            f"There is no day {date.day} in {month.name} {year}, which has {counted(days, 'day')}."
        )
    return date


def check_year(date: Date) -> None:
    if abs(date.year) > limits.NUMBER:
        raise BadInput(f"That year is too far away: years stop at {limits.NUMBER:,}.")


def _not_a_date(calendar: Calendar, text: str, hint: str = "") -> BadInput:
    month = max(calendar.months, key=lambda each: not each.intercalary)
    hint = hint or f' Write it as "1 {month.name} 1492", or as +3 for three days from today.'
    return BadInput(f'"{text[:80]}" is not a date in the {calendar.name} calendar.{hint}')
