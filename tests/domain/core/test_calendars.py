from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign_ledger.domain.core.calendars import GREGORIAN, Calendar, Date, Leap, Month
from campaign_ledger.domain.core.dates import read_date, written
from campaign_ledger.domain.core.errors import BadInput

FESTIVAL = {"intercalary": True, "in_week": False}
REALM = Calendar(
    "Realm",
    (
        Month("Hammer", 30),
        Month("Midwinter", 1, **FESTIVAL),
        Month("Month 2", 30),
        Month("Feast of the Moon", 0, (Leap("4"),), **FESTIVAL),
        Month("Harvest", 30),
    ),
    tuple(f"Day{n}" for n in range(1, 11)),
    era="DR",
)

rules = st.lists(st.tuples(st.booleans(), st.integers(1, 12)), min_size=1, max_size=4)
leaps = st.builds(
    lambda rule, days, offset: Leap(
        ",".join(f"{'' if yes else '!'}{step}" for yes, step in rule), days, offset
    ),
    rules,
    st.integers(1, 3),
    st.integers(-5, 5),
)


@st.composite
def calendars(draw):
    months = [
        Month(name, draw(st.integers(least, 5)), (draw(leaps),), in_week=draw(st.booleans()))
        for name, least in (("Ash", 0), ("Bell", 1), ("Cinder", 0))
    ]
    return Calendar("Any", tuple(months), ("Mo", "Tu", "We"), year_zero=draw(st.booleans()))


@given(st.dates())
def test_the_gregorian_calendar_agrees_with_pythons(day):
    ours = Date(day.year, day.month - 1, day.day)
    assert GREGORIAN.number(ours) == day.toordinal() - 1
    assert GREGORIAN.date(day.toordinal() - 1) == ours
    assert GREGORIAN.weekday(ours) == GREGORIAN.weekdays[day.weekday()]
    assert read_date(GREGORIAN, day.isoformat()) == ours


def test_the_first_of_february_2022_has_738186_days_before_it():
    assert GREGORIAN.number(Date(2022, 1, 1)) == 738186 == date(2022, 2, 1).toordinal() - 1


@given(leaps, st.integers(-60, 60))
def test_the_largest_number_that_divides_a_year_decides_a_leap(leap, year):
    rule = [(int(it.lstrip("!")), it[0] != "!") for it in leap.years.split(",")]
    dividing = [each for each in rule if (year - leap.offset) % each[0] == 0]
    assert leap.applies(year) == (max(dividing)[1] if dividing else False)


@settings(max_examples=40)
@given(calendars())
def test_any_calendar_agrees_with_walking_through_its_days(calendar):
    calendar.check()
    days = [
        Date(year, place, day + 1)
        for year in range(-6, 8)
        for place, month in enumerate(calendar.months)
        for day in range(month.length(year))
    ]
    first = calendar.number(days[0])
    assert [calendar.number(each) - first for each in days] == list(range(len(days)))
    assert [calendar.date(first + index) for index in range(len(days))] == days
    assert [read_date(calendar, written(calendar, each)) for each in days] == days
    week = [calendar.weekdays.index(name) for name in map(calendar.weekday, days) if name]
    assert all((later - earlier) % 3 == 1 for earlier, later in pairwise(week))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("14 Hammer 1492", "14 Hammer 1492"),
        ("the 14th of HAMMER, 1492 DR", "14 Hammer 1492"),
        ("Hammer 14", "14 Hammer 1500"),
        ("Ham. 14, 1492", "14 Hammer 1492"),
        ("1492 Hammer 14", "14 Hammer 1492"),
        ("14-Hammer-1492", "14 Hammer 1492"),
        ("Day4, 14 Hammer 1492", "14 Hammer 1492"),
        ("1492-01-14", "14 Hammer 1492"),
        ("1492/3/14", "14 Harvest 1492"),
        ("14.1.1492", "14 Hammer 1492"),
        ("2 Month 2 1492", "2 Month 2 1492"),
        ("Midwinter", "Midwinter 1500"),
        ("feast of the moon 1492", "Feast of the Moon 1492"),
        ("3 Harvest -20", "3 Harvest -20"),
    ],
)
def test_a_date_is_read_as_people_write_it(typed, meant):
    assert written(REALM, read_date(REALM, typed, 1500)) == meant


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("31 Hammer 1492", "There is no day 31 in Hammer 1492, which has 30 days."),
        ("Feast of the Moon 1493", "The year 1493 has no Feast of the Moon."),
        ("14 Hamer 1492", "Did you mean Hammer?"),
        ("14 Ha 1492", '"ha" could be Hammer or Harvest.'),
        ("Hammer 1492", "needs a day"),
        ("Hammer 14", "needs a year"),
        ("1/3/1492", 'could be "3 Hammer 1492" or "1 Harvest 1492"'),
        ("1492-04-01", "names no month"),
        ("Day1 14 Hammer 1492", "is not a Day1: it is a Day4."),
        ("soon", "is not a date in the Realm calendar"),
    ],
)
def test_a_date_that_is_unclear_or_does_not_exist_is_refused(typed, problem):
    with pytest.raises(BadInput) as caught:
        read_date(REALM, typed)
    assert problem in str(caught.value)


@pytest.mark.parametrize(
    ("months", "problem"),
    [
        ([Month("A", 1), Month("a", 2)], "Two months are called A."),
        ([Month("A", 0)], "too few days"),
        ([Month("A", 0, (Leap("4"),))], "days in every year"),
        ([Month("A", 3, (Leap("every 4"),))], "is not a leap rule"),
        ([Month("A", 3, first_weekday="Mo")], "not one of weekdays"),
        ([Month("7", 3)], "needs a letter"),
    ],
)
def test_a_calendar_that_cannot_work_is_refused(months, problem):
    with pytest.raises(BadInput, match=problem):
        Calendar("Bad", tuple(months)).check()
