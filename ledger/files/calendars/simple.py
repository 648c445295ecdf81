"""The presets and exports of Simple Calendar, a module for Foundry VTT."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from ....domain.core import limits
from ....domain.core.calendars import Calendar, Date, Leap, Month
from ....domain.core.errors import BadInput
from ....domain.core.names import listed, slug
from ..shapes import shaped
from .contents import (
    NO_SUCH_DAY,
    NO_TODAY,
    CalendarFile,
    Days,
    Number,
    Occasion,
    distinct,
    left_out,
    plain,
    with_weekday,
)

KEYS = ("calendar", "calendars", "monthSettings")
_REPEATS = {1: "it repeats every week", 2: "it repeats every month"}
_YEARLY = 3
_INHERIT, _OBSERVER = -1, 2  # Foundry's levels of access. An observer can read
_PATHFINDER_YEAR_ZERO = 2700


class _Part(Struct, frozen=True, rename="camel"):
    pass


class _Date(_Part, frozen=True):
    year: Number
    month: Number  # from 0, as the day is
    day: Number


class _Month(_Part, frozen=True):
    number_of_days: Days
    name: str = ""
    number_of_leap_year_days: Days | None = None
    numeric_representation_offset: Number = 0
    intercalary: bool = False
    intercalary_include: bool = False
    starting_weekday: Number | None = None  # from 1


class _Weekday(_Part, frozen=True):
    name: str = ""


class _LeapYear(_Part, frozen=True):
    rule: str = "none"
    custom_mod: Number = 0


class _Year(_Part, frozen=True):
    year_zero: Number = 0
    first_weekday: Number = 0  # of the year `year_zero`, from 0
    prefix: str = ""
    postfix: str = ""
    year_names: Any = None


class _General(_Part, frozen=True):
    pf2e_sync: bool = field(default=False, name="pf2eSync")


class _Calendar(_Part, frozen=True):
    months: Annotated[list[_Month], Meta(min_length=1, max_length=limits.MONTHS)]
    weekdays: Annotated[list[_Weekday], Meta(max_length=limits.MONTHS)] = []
    id: str = ""
    name: str = ""
    current_date: _Date | None = None
    leap_year: _LeapYear = _LeapYear()
    year: _Year = _Year()
    general: _General = _General()
    moons: Any = None
    seasons: Any = None
    time: Any = None


class _NoteData(_Part, frozen=True):
    start_date: _Date | None = None
    end_date: _Date | None = None
    repeats: Number = 0


class _Flag(_Part, frozen=True):
    note_data: _NoteData = _NoteData()


class _Flags(_Part, frozen=True):
    module: _Flag = field(default=_Flag(), name="foundryvtt-simple-calendar")


class _Text(_Part, frozen=True):
    content: str = ""


class _Page(_Part, frozen=True):
    text: _Text = _Text()
    ownership: dict[str, int] = {}


class _Note(_Part, frozen=True):
    """A journal entry. Before Foundry 10 it had `content` and `permission`."""

    name: str = ""
    flags: _Flags = _Flags()
    pages: list[_Page] = []
    ownership: dict[str, int] = {}
    content: str = ""
    permission: dict[str, int] = {}


_Notes = Annotated[list[_Note], Meta(max_length=limits.ROWS)]


class _Preset(_Part, frozen=True):
    calendar: _Calendar
    notes: _Notes = []


class _Export(_Part, frozen=True):
    calendars: list[_Calendar]
    notes: dict[str, _Notes] = {}  # by the calendar's id


def read(tree: dict[str, Any], title: str) -> CalendarFile:
    remarks: list[str] = []
    if "monthSettings" in tree:
        raise BadInput("This is from version 1 of Simple Calendar. Export it from version 2.")
    if "calendar" in tree:
        preset = shaped(tree, _Preset)
        source, notes = preset.calendar, preset.notes
    else:
        export = shaped(tree, _Export)
        source, *others = export.calendars
        notes = export.notes.get(source.id, [])
        if others:
            names = listed((it.name for it in others), "or")
            remarks.append(f"Only its first calendar is read. To use {names}, export it alone.")
    calendar = _calendar(source, title, remarks)
    today = _date(calendar, source.current_date)
    if not (today and calendar.exists(today)):
        today = None
        remarks.append(NO_TODAY)
    parts = {"moons": source.moons, "seasons": source.seasons}
    parts |= {"the names of years": source.year.year_names, "the time of day": source.time}
    occasions = [_occasion(calendar, note) for note in notes]
    return CalendarFile(calendar, today, occasions, [*left_out(parts), *remarks])


def _calendar(source: _Calendar, title: str, remarks: list[str]) -> Calendar:
    week = distinct((each.name for each in source.weekdays), "weekday", remarks)
    names = distinct((each.name for each in source.months), "month", remarks)
    years, year, months = _leap_years(source.leap_year), source.year, []
    for name, each in zip(names, source.months, strict=True):
        days, in_leap_year = each.number_of_days, each.number_of_leap_year_days
        gain = 0 if in_leap_year is None else in_leap_year - days
        start = each.starting_weekday
        months.append(
            Month(
                name,
                days,
                (Leap(years, gain),) if years and gain else (),
                each.intercalary,
                in_week=each.intercalary_include or not each.intercalary,
                first_weekday=week[(start - 1) % len(week)] if week and start is not None else "",
            )
        )
        if offset := each.numeric_representation_offset:
            remarks.append(
                f"The days of {name} count from 1 here, so its day {offset + 1} is 1 {name}."
            )
    synced = source.general.pf2e_sync and year.year_zero == _PATHFINDER_YEAR_ZERO
    if synced and source.leap_year.rule != "gregorian":
        remarks.append(
            "In a Pathfinder 2e world, Simple Calendar uses Gregorian leap years and not the "
            "file's. To get the weekdays that it shows there, set the file's rule to \"gregorian\"."
        )
    era = plain(year.postfix) or plain(year.prefix)
    calendar = Calendar(
        plain(source.name) or title, tuple(months), week, era=era if slug(era) else ""
    )
    calendar.check()
    return with_weekday(calendar, year.year_zero, year.first_weekday)


def _leap_years(leap: _LeapYear) -> str:
    custom = str(abs(leap.custom_mod)) if leap.custom_mod else ""
    rules = {"none": "", "gregorian": "4,!100,400", "custom": custom}
    if (rule := slug(leap.rule)) not in rules:
        raise BadInput(f'The leap rule "{leap.rule[:80]}" is not {listed(rules, "or")}.')
    return rules[rule]


def _date(calendar: Calendar, date: _Date | None) -> Date | None:
    if date and 0 <= date.month < len(calendar.months):
        return Date(date.year, date.month, date.day + 1)
    return None


def _occasion(calendar: Calendar, note: _Note) -> Occasion:
    data, access = note.flags.module.note_data, note.ownership or note.permission
    date = _date(calendar, data.start_date)
    if data.repeats in _REPEATS or not date:
        return Occasion(note.name, None, problem=_REPEATS.get(data.repeats, NO_SUCH_DAY))
    shown, hidden = [note.content], list[str]()
    for page in note.pages:
        closed = any(_INHERIT < level < _OBSERVER for level in page.ownership.values())
        (hidden if closed else shown).append(page.text.content)
    return Occasion(
        note.name,
        date,
        yearly=data.repeats == _YEARLY,
        secret=bool(access) and not _all_can_read(access),  # a preset's notes name no users
        html="<br>".join(shown),
        secret_html="<br>".join(hidden),
        lasts=data.end_date not in (None, data.start_date),
    )


def _all_can_read(access: dict[str, int]) -> bool:
    """The file does not say who is a GM, so owners alone do not count as the players."""
    default = access.get("default", 0)
    users = [default if n == _INHERIT else n for user, n in access.items() if user != "default"]
    return all(n >= _OBSERVER for n in users) and (default >= _OBSERVER or _OBSERVER in users)
