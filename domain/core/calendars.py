"""A calendar of any shape, and its arithmetic. A day's number counts from the start of year 1."""

import re
from functools import lru_cache
from itertools import combinations
from math import lcm
from typing import Annotated, NamedTuple

from msgspec import Meta

from . import limits
from .errors import BadInput
from .field_text import new_name
from .names import slug, suggestion
from .records import Record

_MOST_INTERVALS = 6
_INTERVAL = re.compile(r"\s*(!?)([1-9][0-9]{0,5})\s*")
_YEARS_SEARCHED = 5_000  # for the next leap day


class Leap(Record, frozen=True, rename="kebab"):
    """Days that a month gains at its end in some years.

    In `years`, such as `4,!100,400`, the largest number that divides the year decides, and `!`
    means no. `offset` is first taken from the year.
    """

    years: str
    days: Annotated[int, Meta(ge=-limits.MONTH_DAYS, le=limits.MONTH_DAYS)] = 1
    offset: Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)] = 0

    def count_before(self, year: int) -> int:
        """How many of the years from 1 up to this one, but not itself, are leap years."""
        last, offset = year - 1 - self.offset, self.offset
        return sum(sign * (last // step - -offset // step) for sign, step in _terms(self.years))

    def applies(self, year: int) -> bool:
        return self.count_before(year + 1) > self.count_before(year)


@lru_cache(maxsize=256)
def _terms(years: str) -> list[tuple[int, int]]:
    """A rule as multiples to count and to take away again, by inclusion and exclusion."""
    found = [_INTERVAL.fullmatch(part) for part in years.split(",")]
    if not all(found) or len(found) > _MOST_INTERVALS:
        raise BadInput(
            f'"{years[:80]}" is not a leap rule. Give up to {_MOST_INTERVALS} numbers of years, '
            'as in "4" or "4,!100,400".'
        )
    rule = sorted(((int(each[2]), not each[1]) for each in found if each), reverse=True)
    return [
        ((-1) ** size, lcm(step, *(larger for larger, _ in others)))
        for place, (step, leaps) in enumerate(rule)
        if leaps
        for size in range(place + 1)
        for others in combinations(rule[:place], size)
    ]


class Month(Record, frozen=True, rename="kebab"):
    """A month or, if `intercalary`, days between the months, which have no month number."""

    name: str
    days: Annotated[int, Meta(ge=0, le=limits.MONTH_DAYS)]
    leaps: Annotated[tuple[Leap, ...], Meta(max_length=limits.LEAPS)] = ()
    intercalary: bool = False
    in_week: bool = True  # otherwise its days have no weekday, and the week waits for them
    first_weekday: str = ""  # if its first day is always this one

    @property
    def longest(self) -> int:
        return self.days + sum(max(0, leap.days) for leap in self.leaps)

    def length(self, year: int) -> int:
        return self.days + sum(leap.days for leap in self.leaps if leap.applies(year))

    def days_before(self, year: int) -> int:
        """Its days in all the years from 1 up to this one."""
        leaps = sum(leap.days * leap.count_before(year) for leap in self.leaps)
        return self.days * (year - 1) + leaps


class Date(NamedTuple):
    year: int  # the year before 1 is 0, whatever the calendar calls it
    month: int  # a place in `Calendar.months`
    day: int  # from 1


class Calendar(Record, frozen=True, rename="kebab"):
    name: str
    months: Annotated[tuple[Month, ...], Meta(min_length=1, max_length=limits.MONTHS)]
    weekdays: Annotated[tuple[str, ...], Meta(max_length=limits.MONTHS)] = ()
    first_weekday: str = ""  # of the first day of year 1; by default the first of the week
    year_zero: bool = True  # otherwise the year before 1 is called -1
    era: str = ""  # such as DR, which people may write with the year

    def exists(self, date: Date) -> bool:
        return 1 <= date.day <= self.months[date.month].length(date.year)

    def number(self, date: Date) -> int:
        """The count of days before a date."""
        return self.count(date, in_week=False)

    def count(self, date: Date, *, in_week: bool) -> int:
        """The days before a date or, with `in_week`, only those that have a weekday."""
        earlier = (
            month.days_before(date.year + (place < date.month))
            for place, month in enumerate(self.months)
            if month.in_week or not in_week
        )
        return sum(earlier) + date.day - 1

    def date(self, number: int) -> Date:
        """The date that has this many days before it."""
        # Every year has a day, so the year lies within `number` years of year 1.
        low, high = min(1, number + 1), max(1, number + 1)
        while low < high:
            middle = (low + high + 1) // 2
            if self.number(Date(middle, 0, 1)) <= number:
                low = middle
            else:
                high = middle - 1
        place, left = 0, number - self.number(Date(low, 0, 1))
        while left >= (length := self.months[place].length(low)):
            place, left = place + 1, left - length
        return Date(low, place, left + 1)

    def weekday(self, date: Date) -> str:
        """Empty for a day outside the week."""
        month = self.months[date.month]
        if not (self.weekdays and month.in_week):
            return ""
        first = month.first_weekday or self.first_weekday or self.weekdays[0]
        since = date.day - 1 if month.first_weekday else self.count(date, in_week=True)
        place = [slug(each) for each in self.weekdays].index(slug(first))
        return self.weekdays[(place + since) % len(self.weekdays)]

    def anniversary(self, date: Date, earliest: Date) -> Date | None:
        """The first time, from `earliest` on, that a yearly date comes."""
        first = max(date.year, earliest.year)
        dates = (date._replace(year=year) for year in range(first, first + _YEARS_SEARCHED))
        return next((each for each in dates if each >= earliest and self.exists(each)), None)

    def check(self) -> None:
        """Raise `BadInput` unless dates can be counted, written and read in this calendar."""
        names = [month.name for month in self.months]
        for name in (self.name, *names, *self.weekdays, *filter(None, [self.era])):
            if new_name(name) != name:
                raise BadInput(f'The name "{name}" has extra spaces.')
        for noun, words in (("months", names), ("weekdays", self.weekdays)):
            slugs = [slug(word) for word in words]
            if twice := next((word for word in words if slugs.count(slug(word)) > 1), None):
                raise BadInput(f"Two {noun} are called {twice}. Each needs a name of its own.")
        firsts = {"": self.first_weekday}
        firsts |= {f" of {month.name}": month.first_weekday for month in self.months}
        for of, first in firsts.items():
            if first and slug(first) not in map(slug, self.weekdays):
                raise BadInput(
                    f'The first-weekday{of} is "{first[:80]}", which is not one of weekdays.'
                    + suggestion(first, self.weekdays)
                )
        shortest = []
        for month in self.months:
            try:
                month.days_before(1)  # reads its leap rules
            except BadInput as error:
                raise BadInput(f"In the month {month.name}, {error}") from None
            shortest.append(month.days + sum(min(0, leap.days) for leap in month.leaps))
            if not re.search(r"[^\W\d_]", month.name):
                raise BadInput(f'The month "{month.name}" needs a letter in its name.')
            if shortest[-1] < 0 or not month.longest:
                raise BadInput(f"The month {month.name} has too few days.")
        if not any(shortest):
            raise BadInput("A calendar needs a month that has days in every year.")


def _month(name: str, days: int) -> Month:
    return Month(name, days, (Leap("4,!100,400"),) if name == "February" else ())


GREGORIAN = Calendar(
    "Gregorian",
    (
        *(_month("January", 31), _month("February", 28), _month("March", 31)),
        *(_month("April", 30), _month("May", 31), _month("June", 30)),
        *(_month("July", 31), _month("August", 31), _month("September", 30)),
        *(_month("October", 31), _month("November", 30), _month("December", 31)),
    ),
    ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    year_zero=False,
    era="AD",
)
