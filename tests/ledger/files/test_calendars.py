import datetime
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign_ledger.domain.core.calendars import Date
from campaign_ledger.domain.core.dates import written
from campaign_ledger.ledger import BadInput
from campaign_ledger.ledger.files.calendars import fantasy as fantasy_format
from campaign_ledger.ledger.files.calendars import read_calendar
from campaign_ledger.ledger.files.calendars import simple as simple_format
from tests.calendar_files import MONTHS, WEEK, event, fantasy, note, simple, simple_month, yearly

OWN = 'name = "Tides"\ntoday = "3 Ebb 7"\nweekdays = ["Net", "Salt"]\n[[months]]\nname = "Ebb"\n'


@pytest.fixture
def read(tmp_path):
    def read(content, name="it.json"):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_calendar(tmp_path / name)

    return read


def days(file, year):
    """Each day of a year, as it is written and with its weekday."""
    calendar = file.calendar
    numbers = range(*(calendar.number(Date(each, 0, 1)) for each in (year, year + 1)))
    return [(written(calendar, it), calendar.weekday(it)) for it in map(calendar.date, numbers)]


@settings(max_examples=40)
@given(st.dates())
def test_both_gregorian_files_agree_with_pythons_dates(day):
    place, epoch = (day.year, day.month - 1, day.day), day.toordinal() - 1
    preset = simple(
        currentDate={"year": day.year, "month": day.month - 1, "day": day.day - 1},
        leapYear={"rule": "gregorian"},
        months=[simple_month(name, n, n + (name == "February")) for name, n in MONTHS],
        weekdays=[{"name": name} for name in WEEK],
        year={"yearZero": 1970, "firstWeekday": datetime.date(1970, 1, 1).weekday()},
    )
    for file in (simple_format.read(preset, ""), fantasy_format.read(fantasy(place, epoch), "")):
        assert (file.today, file.remarks) == (Date(*place), [])
        assert file.calendar.number(file.today) == epoch
        assert file.calendar.weekday(file.today) == WEEK[day.weekday()]


def test_an_epoch_that_disagrees_is_reported(read):
    (remark,) = read(fantasy((1, 1, 1), epoch=30)).remarks
    assert "counts 30 days before 1 February 1, but its months and leap days give 31" in remark


def test_simple_calendars_feasts_keep_their_place_in_the_week(read):
    file = read(simple())
    assert (written(file.calendar, file.today), file.calendar.era) == ("5 Ebb 203", "AT")
    assert days(file, 203)[0] == ("1 Ebb 203", "Salt")
    assert days(file, 203)[9:12] == [
        ("10 Ebb 203", "Salt"),
        ("Slack 203", ""),
        ("1 Flood 203", "Sail"),
    ]
    assert days(file, 204)[10:13] == [
        ("Slack 204", ""),
        ("Kingtide 204", "Salt"),
        ("1 Flood 204", "Sail"),
    ]


def test_a_month_may_always_start_on_one_weekday(read):
    file = read(simple(months=[simple_month("Ebb", 10, startingWeekday=3)]))
    assert [days(file, year)[0][1] for year in (203, 204)] == ["Sail", "Sail"]


def test_an_export_gives_its_first_calendar_with_that_ones_notes(read):
    one, two = (simple(id=name, name=name)["calendar"] for name in ("One", "Two"))
    notes = {"Two": [note("Theirs", 1, 0, 0)], "One": [note("Ours", 1, 0, 0)]}
    file = read({"calendars": [one, two], "notes": notes})
    assert (file.calendar.name, [each.name for each in file.occasions]) == ("One", ["Ours"])
    assert "To use Two, export it alone" in file.remarks[0]


def test_what_is_left_out_or_renamed_is_reported(read):
    months = [simple_month("Ebb", 9), simple_month("ebb", 9), simple_month("3", 9)]
    file = read(simple(months=months, moons=[{}], seasons=[{}], currentDate=None))
    assert [month.name for month in file.calendar.months] == ["Ebb", "ebb (2)", "Month 3"]
    assert (file.today, file.remarks[0]) == (None, "Left out: moons and seasons.")
    assert "To set one: date DATE" in file.remarks[-1]


def test_fantasy_calendars_leap_days_and_leap_months(read):
    spans = [
        {"name": "Ebb", "length": 4},
        {"name": "Lull", "length": 2, "type": "intercalary", "interval": 2},
        {"name": "Flood", "length": 3},
    ]
    leaps = [
        {"name": "Eve", "timespan": 0, "interval": "4", "intercalary": True, "day": 0},
        {"timespan": 2, "interval": "3", "offset": 1},
    ]
    year = {"timespans": spans, "leap_days": leaps, "global_week": ["A", "B", "C"]}
    # The file counts Eve as the first day of Ebb. Years 1 to 3 have 8, 9 and 7 days.
    file = read(fantasy((4, 0, 2), epoch=25, overflow=False, **year))
    assert (written(file.calendar, file.today), file.remarks) == ("1 Ebb 4", ())
    assert [len(days(file, year)) for year in (1, 2, 3, 4)] == [8, 9, 7, 11]
    assert days(file, 4)[0] == ("Eve 4", "")
    assert "".join(weekday or "-" for _, weekday in days(file, 4)) == "-ABCA--ABCA"


def test_an_era_that_ends_a_year_early_keeps_todays_weekday(read):
    export = fantasy((2, 0, 1), epoch=10)
    end = {"year": 1, "timespan": 0, "day": 10}
    export["static_data"]["eras"] = [{"name": "New", "date": end, "settings": {"ends_year": True}}]
    file = read(export)
    assert file.calendar.weekday(file.today) == WEEK[10 % 7]
    assert [remark[:22] for remark in file.remarks] == ["Left out: eras.", "The era New ends a yea"]


def test_only_events_with_a_fixed_day_get_a_date(read):
    events = [
        yearly("Fair", 2, 5),
        yearly("Leap", 1, 29),
        event("Flood", ["Date", "0", [1881, 4, 4]]),
        event("Bracketed", ["", [["Month", "0", ["0"]], ["&&"], ["Day", "0", ["2"]]]]),
        event("Either", ["Month", "0", ["0"]], ["||"], ["Day", "0", ["2"]]),
        event("Full moon", ["Moons", "0", ["0", "12"]]),
        yearly("Never", 1, 30),
    ]
    found = read(fantasy((2023, 0, 1), events=events)).occasions
    assert [(each.date, each.yearly) for each in found[:4]] == [
        (Date(2023, 2, 5), True),
        (Date(2023, 1, 29), True),
        (Date(1881, 4, 4), False),
        (Date(2023, 0, 2), True),
    ]
    assert [each.problem for each in found[4:]] == [
        *["it has no fixed day"] * 2,
        "the calendar has no such day",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(read, encoding):
    text = json.dumps(simple(name="Marées"), indent=2, ensure_ascii=False)
    saved = f"```json\n{text}\n```".replace("\n", "\r\n").replace(": 10", ': "10"')
    assert read(saved.encode(encoding), "it.txt").calendar == read(text).calendar


def test_our_own_file_may_be_typed_loosely(read):
    loose = "Today = 0007-01-03\nweekdays = [“Net”, “Salt”]\n[[Months]]\nname = 'Ebb'\nDays = '9'\n"
    assert read(loose + "in_week = yes", "tides.toml") == read(OWN + "days = 9", "it.toml")


SPAN = {"name": "Ebb", "length": 4}
MISTAKES = [
    ("it.toml", OWN + "dayz = 9", 'In month 1 (Ebb): There is no key "dayz". Did you mean days?'),
    ("it.toml", OWN, 'In month 1 (Ebb): The key "days" is missing.'),
    ("it.toml", OWN + "days = 10001", '"days" must be a whole number from 0 to 10,000'),
    ("it.toml", OWN + "days = 2", 'In "today": '),
    ("it.toml", OWN + 'days = 9\nera = "AT"', "Move it above the first [[months]]"),
    ("it.toml", OWN + 'days = 9\nleaps = [{years = "x"}]', 'In the month Ebb, "x" is not a leap'),
    ("it.toml", OWN + 'days = 9\nfirst-weekday = "Sal"', "Did you mean Salt?"),
    ("it.toml", '[months]\nname = "Ebb"', "in double brackets"),
    ("it.toml", "#" * 1_000_001, "1 MB at most"),
    ("it.json", " \n", "is empty"),
    ("it.json", '{\n"calendar": {,', "it.json:2: This is not valid JSON"),
    ("it.json", "[1]", "not an export of Simple Calendar or Fantasy Calendar"),
    ("it.json", '{"calendar":' + "[" * 5000 + "]" * 5000 + "}", "nested too deeply"),
    ("it.json", " " * 10_000_001, "10 MB at most"),
    ("it.json", {"monthSettings": [1]}, "Export it from version 2"),
    ("it.json", simple(leapYear={"rule": "lunar"}), '"lunar" is not none, gregorian or custom'),
    ("it.json", simple(months=[simple_month("Ebb", "many")]), '(Ebb): "numberOfDays" must be'),
    ("it.json", simple(months=[simple_month("Ebb", 1)] * 401), "400 at most"),
    ("it.json", simple([{}] * 10_001), "10,000 at most"),
    ("it.json", fantasy(timespans=[SPAN], leap_days=[{"timespan": 0}] * 11), "10 at most"),
    ("it.json", fantasy(leap_days=[{"timespan": 0, "interval": "+4,8", "offset": 1}]), "offset"),
]


@pytest.mark.parametrize(("name", "content", "cause"), MISTAKES, ids=[it[2] for it in MISTAKES])
def test_a_mistake_is_named_with_its_file(read, name, content, cause):
    with pytest.raises(BadInput) as caught:
        read(content, name)
    assert name in str(caught.value)
    assert cause in str(caught.value)


def test_calendar_load_stores_the_calendar_and_points_to_the_occasions(campaign):
    Path("tides.json").write_text(json.dumps(simple([note("Fair", 203, 0, 6)])))
    campaign("init it")
    answer = campaign("calendar load tides.json")
    assert "has 1 occasion too. To add them, use import." in answer.out + answer.err
    Path("tides.json").unlink()
    campaign("date +6")
    assert campaign("get table.date").out == "Slack 203\n"
    assert campaign("audit").status == 0
