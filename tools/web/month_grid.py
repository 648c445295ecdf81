"""One month of the campaign's calendar, in weeks."""

from typing import NamedTuple

from ...domain.common.time import next_date, today
from ...domain.core.dates import written
from ...domain.core.state import State
from ...domain.core.subjects import Subject

_MOST_DAYS, _MOST_WEEKDAYS = 120, 14  # beyond these, a grid would be no help
_PLAIN_ROW = 10  # days in a row where there is no week


class Day(NamedTuple):
    day: int
    date: str
    today: bool
    due: list[Subject]


class MonthGrid(NamedTuple):
    title: str
    weekdays: tuple[str, ...]
    weeks: list[list[Day | None]]
    earlier: int  # the number of a day in the month before
    later: int


def month_grid(state: State, number: int | None) -> MonthGrid | None:
    """The month of the day with this number, by default today's."""
    calendar, now = state.calendar, today(state)
    if not (calendar and now):
        return None
    first = (now if number is None else calendar.date(number))._replace(day=1)
    month = calendar.months[first.month]
    length, weekdays = month.length(first.year), calendar.weekdays if month.in_week else ()
    if length > _MOST_DAYS or len(weekdays) > _MOST_WEEKDAYS:
        return None
    due: dict[int, list[Subject]] = {}
    for subject in map(state.subjects.__getitem__, state.subjects.with_dates):
        if (date := next_date(state, subject, first)) and date._replace(day=1) == first:
            due.setdefault(date.day, []).append(subject)
    width = len(weekdays) or min(length, _PLAIN_ROW)
    cells: list[Day | None] = [None] * (weekdays.index(calendar.weekday(first)) if weekdays else 0)
    for date in (first._replace(day=day) for day in range(1, length + 1)):
        cells.append(Day(date.day, written(calendar, date), date == now, due.get(date.day, [])))
    cells += [None] * (-len(cells) % width)
    weeks = [cells[start : start + width] for start in range(0, len(cells), width)]
    start = calendar.number(first)
    title = written(calendar, first).removeprefix("1 ")
    return MonthGrid(title, weekdays, weeks, start - 1, start + length)
