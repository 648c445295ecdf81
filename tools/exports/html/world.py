"""The page's dates, threads and occasions. A day is its number in the calendar."""

from collections.abc import Iterable, Iterator

from ....domain.common.time import next_date
from ....domain.core.calendars import Calendar, Date
from ....domain.core.dates import stored_date, written
from ....domain.core.state import State
from ....domain.core.subjects import OPEN, Subject

_MOST_MARKS = 600  # on the axis, and for one yearly occasion
_LEAST_AHEAD = 14  # days after the last entry in which something that is due is still drawn


def _day(calendar: Calendar | None, text: str) -> int | None:
    date = stored_date(calendar, text)
    return calendar.number(date) if calendar and date else None


def _marks(calendar: Calendar, days: range) -> Iterator[tuple[int, str, str]]:
    """The first day of each month, with its name and year; in a very long time, of some years."""
    first, last = calendar.date(days[0]).year, calendar.date(days[-1]).year
    by_month = (last - first + 1) * len(calendar.months) <= _MOST_MARKS
    for year in range(first, last + 1, 1 + (last - first) // _MOST_MARKS):
        dates = [Date(year, month, 1) for month in range(len(calendar.months))]
        for date in list(filter(calendar.exists, dates))[: None if by_month else 1]:
            name = calendar.months[date.month].name
            yield (
                calendar.number(date),
                name * by_month,
                written(calendar, date).partition(name)[2].strip(),
            )


def _occurrences(state: State, it: Subject, days: range) -> Iterator[tuple[int, str]]:
    calendar, earliest = state.calendar, days[0]
    assert calendar
    for _ in range(_MOST_MARKS if it.yearly else 1):
        date = next_date(state, it, calendar.date(earliest))
        if date is None or calendar.number(date) > days[-1]:
            return
        yield calendar.number(date), written(calendar, date)
        earliest = calendar.number(date) + 1


class World:
    def __init__(self) -> None:
        self._dates: list[tuple[int, str]] = []  # each from an entry on
        self._spans: dict[int, tuple[int, int | None]] = {}  # a thread's first and closing entries

    def add(self, index: int, state: State, changed: Iterable[Subject]) -> None:
        if state.story.date != (self._dates[-1][1] if self._dates else ""):
            self._dates.append((index, state.story.date))
        for it in changed:
            if it.kind == "thread":
                is_open = it.status == OPEN and not it.retired
                start, end = self._spans.get(it.id, (index, None))
                if is_open or index or it.id in self._spans:  # else it closed before this page
                    self._spans[it.id] = start, None if is_open else index if end is None else end

    def data(self, last: State) -> dict[str, object]:
        """All dates are read in the calendar that the campaign has in the end."""
        calendar = last.calendar
        dates = [(index, text, _day(calendar, text)) for index, text in self._dates]
        found: dict[str, object] = {"dates": dates, "threads": list(self._threads(last))}
        known = [day for _, _, day in dates if day is not None]
        if not (calendar and known):
            return found | {"months": [], "occasions": [], "horizon": 0}
        low, high = min(known), max(known)
        days = range(low, high + max(_LEAST_AHEAD, (high - low) // 4) + 1)
        occasions = [
            {"id": it.id, "name": it.name, "secret": it.secret, "day": day, "date": date}
            for it in last.subjects.of_kind("occasion")
            if not it.retired
            for day, date in _occurrences(last, it, days)
        ]
        months = list(_marks(calendar, days))
        return found | {"months": months, "occasions": occasions, "horizon": days[-1]}

    def _threads(self, last: State) -> Iterator[dict[str, object]]:
        for who, (start, end) in self._spans.items():
            it = last.subjects[who]
            yield {
                "id": who,
                "name": it.name,
                "secret": it.secret,
                "about": it.links,
                "start": start,
                "end": end,
                "status": "retired" if it.retired and it.status == OPEN else it.status,
                "due": it.due,
                "day": _day(last.calendar, it.due),
            }
