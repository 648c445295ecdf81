"""Fantasy Calendar's timespans and leap days, as our months."""

from msgspec.structs import replace

from ....domain.core import limits
from ....domain.core.calendars import Calendar, Date, Leap, Month
from ....domain.core.errors import BadInput
from .contents import distinct, plain
from .fantasy_file import LeapDay, StaticData, Timespan


class Year:
    """A leap day outside the week becomes a month of one day, beside its timespan."""

    def __init__(self, data: StaticData, title: str, remarks: list[str]) -> None:
        self._data, self._remarks = data.year_data, remarks
        self._week = distinct(self._data.global_week, "weekday", remarks)
        self._months: list[Month] = []
        # For each timespan: its own month, and each such day with the day that it follows.
        self._places: list[tuple[int, list[tuple[int, int]]]] = []
        for number, span in enumerate(self._data.timespans):
            self._add(span, [it for it in self._data.leap_days if it.timespan == number])
        if len(self._months) > limits.MONTHS:
            raise BadInput(f"It has too many months and leap days: {limits.MONTHS} at most.")
        names = distinct((month.name for month in self._months), "month", remarks)
        months = tuple(replace(it, name=name) for it, name in zip(self._months, names, strict=True))
        self.calendar = Calendar(
            title, months, self._week, year_zero=data.settings.year_zero_exists
        )
        self.calendar.check()

    def date(self, shown_year: int, timespan: int, day: int, *, leap: bool = False) -> Date | None:
        """A day as the file counts it. With `leap`, as in a year that has every leap day."""
        if not 0 <= timespan < len(self._places):
            return None
        year = shown_year + 1 if shown_year < 0 and not self.calendar.year_zero else shown_year
        own, extras = self._places[timespan]

        def length(place: int) -> int:
            return self._months[place].longest if leap else self._months[place].length(year)

        for after, place in extras:
            if length(place) and day > after:
                if day == after + 1:
                    return Date(year, place, 1)
                day -= 1
        return Date(year, own, day) if 1 <= day <= length(own) else None

    def _add(self, span: Timespan, leap_days: list[LeapDay]) -> None:
        between, name = span.type == "intercalary", plain(span.name)
        month = Month(name, span.length, intercalary=between, in_week=not between)
        if span.interval > 1:
            month = replace(
                month, days=0, leaps=(Leap(str(span.interval), span.length, span.offset),)
            )
        if self._week and not (between or self._data.overflow):
            month = replace(month, first_weekday=self._week[0])
        if span.week and span.week != self._data.global_week and not between:
            self._remarks.append(f"{name} has a week of its own, which is left out.")
            month = replace(month, in_week=self._data.overflow)
        extras: list[tuple[int, Month]] = []
        for each in leap_days:
            title, leap = plain(each.name), _leap(each, span)
            if each.intercalary:
                days, leaps = (1, ()) if leap.years == "1" else (0, (leap,))
                after = span.length if between else min(max(each.day, 0), span.length)
                extras.append((after, Month(title, days, leaps, intercalary=True, in_week=False)))
                if 0 < after < span.length:
                    self._remarks.append(
                        f"{title} follows the end of {name} here, not day {after}."
                    )
            else:
                month = replace(month, leaps=(*month.leaps, leap))
                if each.adds_week_day:
                    self._remarks.append(
                        f"The weekday that {title} adds is left out, so the weekdays of {name} "
                        "differ in those years."
                    )
        if len(month.leaps) > limits.LEAPS:
            raise BadInput(f"{name} has too many leap days: {limits.LEAPS} at most.")
        extras.sort(key=lambda extra: extra[0])
        before = sum(after == 0 for after, _ in extras)
        start, days_apart = len(self._months), [each for _, each in extras]
        self._months += [*days_apart[:before], month, *days_apart[before:]]
        places = [(after, start + n + (n >= before)) for n, (after, _) in enumerate(extras)]
        self._places.append((start + before, places))


def _leap(day: LeapDay, span: Timespan) -> Leap:
    rule, days = "".join(str(day.interval).split()), -1 if day.removes_day else 1
    problem = f"The leap day {plain(day.name)} cannot be counted here, because"
    if span.interval > 1:
        if rule != "1":
            raise BadInput(
                f"{problem} its month, {plain(span.name)}, also comes only in some years."
            )
        return Leap(str(span.interval), days, span.offset)
    # A number with `+` ignores the offset.
    ignoring = {"+" in part for part in rule.split(",")}
    if day.offset and len(ignoring) > 1:
        raise BadInput(f'{problem} only a part of its rule "{rule[:80]}" has an offset.')
    return Leap(rule.replace("+", ""), days, 0 if True in ignoring else day.offset)
