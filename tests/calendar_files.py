"""Small files in the formats of Simple Calendar and Fantasy Calendar."""

import calendar

MONTHS = [(calendar.month_name[n], calendar.monthrange(2001, n)[1]) for n in range(1, 13)]
WEEK = list(calendar.day_name)


def simple_month(name, days, in_leap_year=None, **more):
    leap = days if in_leap_year is None else in_leap_year
    return {"name": name, "numberOfDays": days, "numberOfLeapYearDays": leap} | more


def simple(notes=(), **changes):
    """Two months of ten days, with a feast between them and another every fourth year."""
    source = {
        "name": "Tides",
        "currentDate": {"year": 203, "month": 0, "day": 4},
        "leapYear": {"rule": "custom", "customMod": 4},
        "months": [
            simple_month("Ebb", 10),
            simple_month("Slack", 1, intercalary=True),
            simple_month("Kingtide", 0, 1, intercalary=True, intercalaryInclude=True),
            simple_month("Flood", 10),
        ],
        "weekdays": [{"name": name} for name in ("Net", "Salt", "Sail")],
        "year": {"yearZero": 203, "firstWeekday": 1, "postfix": " AT"},
    }
    return {"calendar": source | changes, "notes": list(notes)}


def note(name, year, month, day, repeats=0, days=1, **more):
    start = {"year": year, "month": month, "day": day}
    data = {"startDate": start, "endDate": start | {"day": day + days - 1}, "repeats": repeats}
    return {"name": name, "flags": {"foundryvtt-simple-calendar": {"noteData": data}}} | more


def fantasy(today=(2024, 2, 1), epoch=None, events=(), categories=(), settings=(), **year):
    """The Gregorian calendar, unless `year` says otherwise."""
    data = {
        "timespans": [{"name": name, "type": "month", "length": days} for name, days in MONTHS],
        "leap_days": [{"name": "Leap Day", "timespan": 1, "interval": "400,!100,4"}],
        "global_week": WEEK,
        "first_day": 1,
        "overflow": True,
    }
    now = dict(zip(("year", "timespan", "day"), today, strict=True))
    return {
        "name": "Earth",
        "static_data": {"year_data": data | year, "settings": dict(settings)},
        "dynamic_data": now | {"epoch": epoch},
        "events": list(events),
        "categories": list(categories),
    }


def event(name, *conditions, **more):
    return {"name": name, "data": {"conditions": list(conditions)}} | more


def yearly(name, month, day, **more):
    return event(name, ["Month", "0", [str(month)]], ["&&"], ["Day", "0", [str(day)]], **more)
