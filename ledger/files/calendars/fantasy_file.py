"""The parts of a Fantasy Calendar export that are read, under their own names."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from ....domain.core import limits
from .contents import Days, Number


class Timespan(Struct, frozen=True):
    length: Days
    name: str = ""
    type: str = "month"
    interval: Annotated[int, Meta(ge=1, le=limits.NUMBER)] = 1  # it comes once in so many years
    offset: Number = 0
    week: list[str] = []


class LeapDay(Struct, frozen=True):
    timespan: Number
    name: str = "Leap Day"
    interval: str | int = "1"
    offset: Number = 0
    intercalary: bool = False
    day: Number = 0  # that an intercalary one follows
    adds_week_day: bool = False
    removes_day: bool = False


class YearData(Struct, frozen=True):
    timespans: Annotated[list[Timespan], Meta(max_length=limits.MONTHS)]
    leap_days: Annotated[list[LeapDay], Meta(max_length=limits.MONTHS)] = []
    global_week: Annotated[list[str], Meta(max_length=limits.MONTHS)] = []
    first_day: Number = 1  # the weekday of epoch 0, from 1
    overflow: bool = True  # otherwise each month starts a new week


class Day(Struct, frozen=True):
    year: Number
    timespan: Number  # from 0
    day: Number  # from 1, counting the timespan's leap days too
    epoch: int | None = None


class EraSettings(Struct, frozen=True):
    starting_era: bool = False
    ends_year: bool = False
    restart: bool = False


class Era(Struct, frozen=True):
    name: str = ""
    date: Day | None = None
    settings: EraSettings = EraSettings()


class Visibility(Struct, frozen=True):
    hide: bool = False
    hide_full: bool = False


class Category(Struct, frozen=True):
    id: str | int = ""
    name: str = ""
    category_settings: Visibility = Visibility()


class EventRule(Struct, frozen=True):
    conditions: list[Any] = []
    date: list[Number] = []
    has_duration: bool = False
    duration: Number = 0


class Event(Struct, frozen=True):
    name: str = ""
    description: str = ""
    data: EventRule = EventRule()
    event_category_id: str | int = -1
    settings: Visibility = Visibility()


class Events(Struct, frozen=True, kw_only=True):
    events: Annotated[list[Event], Meta(max_length=limits.ROWS)] = []
    categories: list[Category] = []


class Settings(Struct, frozen=True):
    year_zero_exists: bool = False
    hide_events: bool = False
    only_reveal_today: bool = False  # players see nothing after today


class StaticData(Struct, frozen=True):
    year_data: YearData
    settings: Settings = Settings()
    eras: Annotated[list[Era], Meta(max_length=limits.MONTHS)] = []
    event_data: Events | None = None  # where older exports have them
    moons: Any = None
    seasons: dict[str, Any] = {}
    cycles: dict[str, Any] = {}
    clock: dict[str, Any] = {}


class Export(Events, frozen=True):
    static_data: StaticData
    name: str = ""
    dynamic_data: Day | None = None
