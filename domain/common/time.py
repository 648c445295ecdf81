"""Time in the world: the calendar, today's date, and what falls due as it moves."""

import re
from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec.structs import replace

from ..core.calendars import GREGORIAN, Calendar, Date
from ..core.commands import Command, DecisionContext
from ..core.dates import check_year, read_date, stored_date, written
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_text import integer, new_name
from ..core.field_types import AnySubject, FieldType, OneOf, ParsedText, Scope
from ..core.names import counted, listed, sentence
from ..core.state import Names, State
from ..core.subjects import Subject

_RELATIVE = re.compile(r"([+-]) ?([0-9]+)(?: ?d(?:ays?)?)?", re.IGNORECASE)
_SHIPPED = {"gregorian": GREGORIAN}


class _DateField(FieldType):
    """Kept as typed, so that a relative date is counted again after a correction."""

    takes_rest = True

    def parse(self, text: str, scope: Scope) -> str:
        return new_name(text)

    def choices(self, scope: Scope) -> list[str]:
        if not (calendar := scope.state.calendar):
            return []
        if today(scope.state):
            return ["+1", "+7", scope.state.story.date]
        return [written(calendar, calendar.date(0))]


DateText = Annotated[str, _DateField()]


class CalendarSet(Event, frozen=True, tag="core.calendar-set"):
    calendar: Calendar

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        return replace(state, calendar=self.calendar)

    def narrate(self, names: Names) -> str:
        return sentence(f"The campaign has a calendar: {self.calendar.name}")


class DateSet(Event, frozen=True, tag="core.date-set"):
    date: str
    days: int = 0  # that have passed, where the date was given so

    recap_as = "notable"

    def evolve(self, state: State) -> State:
        return state.with_story(date=self.date)

    def narrate(self, names: Names) -> str:
        passed = f"{counted(self.days, 'day passes', 'days pass')}. " if self.days > 0 else ""
        return passed + sentence(f"The date is {self.date}")

    def recap(self, names: Names) -> str:
        passed = f"{counted(self.days, 'day passes', 'days pass')}. " if self.days > 0 else ""
        return passed + sentence(f"It is {self.date}")


class DueSet(Event, frozen=True, tag="core.due-set"):
    who: AnySubject
    date: str
    yearly: bool = False

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, due=self.date, yearly=self.yearly)

    def narrate(self, names: Names) -> str:
        if not self.date:
            return f"{names(self.who)} has no date any more."
        if names.state.subjects[self.who].kind == "thread":
            return sentence(f"Due: {self.date}")
        return sentence(f"{'Every year from' if self.yearly else 'Its date is'} {self.date}")


class FellDue(Event, frozen=True, tag="core.fell-due"):
    who: AnySubject
    date: str

    recap_as = "notable"

    def narrate(self, names: Names) -> str:
        name, is_today = names(self.who), self.date == names.state.story.date
        if names.state.subjects[self.who].kind == "thread":
            return f"Due today: {name}." if is_today else f"Fell due on {self.date}: {name}."
        return f"Today is {name}." if is_today else f"{name} was on {self.date}."


def today(state: State) -> Date | None:
    return stored_date(state.calendar, state.story.date)


def next_date(state: State, subject: Subject, earliest: Date | None) -> Date | None:
    """A subject's date or, for a yearly one, the first time that it comes from `earliest` on."""
    date = stored_date(state.calendar, subject.due)
    if state.calendar and date and earliest and subject.yearly:
        return state.calendar.anniversary(date, earliest)
    return date


def days_left(state: State, subject: Subject) -> int | None:
    """Below 0 once the date is past. None where there is nothing to count."""
    calendar, now = state.calendar, today(state)
    if subject.awaited and calendar and now and (date := next_date(state, subject, now)):
        return calendar.number(date) - calendar.number(now)
    return None


def resolve_date(ctx: DecisionContext, text: str) -> str:
    """A typed date as it is stored. Without a calendar, that is the text itself."""
    calendar, now = ctx.state.calendar, today(ctx.state)
    days = _days_in(text)
    if calendar is None:
        if days is not None:
            raise Refusal(
                "core.no-calendar",
                f"Counting days, as in {text}, needs a calendar. To choose one: "
                "calendar use gregorian, or calendar load FILE",
            )
        return text
    if days is not None and now is None:
        raise Refusal(
            "core.no-date",
            f"{text} counts from today, and the campaign has no date in its calendar yet. "
            f'First set one, as in: date "{written(calendar, calendar.date(0))}"',
        )
    try:
        if days is None or now is None:
            return written(calendar, read_date(calendar, text, now.year if now else None))
        check_year(date := calendar.date(calendar.number(now) + days))
        return written(calendar, date)
    except BadInput as problem:
        ctx.refuse("core.no-such-date", str(problem))
        return text


def _days_in(text: str) -> int | None:
    found = _RELATIVE.fullmatch(text.replace("\N{MINUS SIGN}", "-"))
    return integer(found[1] + found[2]) if found else None


def move_date(ctx: DecisionContext, text: str) -> Iterator[Event]:
    """Set the date, and say what fell due on the way."""
    state, was = ctx.state, today(ctx.state)
    yield DateSet(resolve_date(ctx, text), _days_in(text) or 0)
    calendar, now = state.calendar, today(ctx.state)
    if not (calendar and was and now):
        return
    if now < was and _days_in(text) is None:
        back = counted(calendar.number(was) - calendar.number(now), "day")
        ctx.warn(f"That goes back {back}, from {state.story.date}.")
    first = calendar.date(calendar.number(was) + 1)
    subjects = map(state.subjects.__getitem__, state.subjects.with_dates)
    dates = ((next_date(state, subject, first), subject.id) for subject in subjects)
    for date, who in sorted((date, who) for date, who in dates if date and first <= date <= now):
        yield FellDue(who, written(calendar, date))


def set_due(ctx: DecisionContext, who: int, text: str, *, yearly: bool = False) -> DueSet:
    return DueSet(who, text and resolve_date(ctx, text), yearly)


class SetDate(Command, frozen=True, tag="core.date"):
    """Set the in-world date. With a calendar, `+3` is three days later and `-1` a day earlier."""

    usage = "date DATE"
    example = 'date "14 Harvest 1492"'

    date: DateText

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        # Before there were calendars, `+3` was free text. An entry recorded so stays so.
        if ctx.state.calendar is None and DateSet(self.date) in ctx.recorded:
            return iter([DateSet(self.date)])
        return move_date(ctx, self.date)


def _set_calendar(ctx: DecisionContext, calendar: Calendar, date: str = "") -> Iterator[Event]:
    yield CalendarSet(calendar)
    state = ctx.state
    if date and not today(state):
        yield DateSet(resolve_date(ctx, date))
    elif state.story.date and not today(state):
        ctx.warn(f'"{state.story.date}" is not a date in this calendar. To set one: date DATE')
    subjects = map(state.subjects.__getitem__, state.subjects.with_dates)
    if lost := [each.name for each in subjects if not stored_date(calendar, each.due)]:
        ctx.warn(
            f"This calendar cannot read the date of {listed(lost)}. "
            "To give one again: set NAME due=DATE"
        )


class UseCalendar(Command, frozen=True, tag="core.calendar-use"):
    """Count days in the Gregorian calendar. For any other, see `calendar load`."""

    usage = "calendar use NAME"
    example = "calendar use gregorian"

    name: Annotated[str, OneOf("calendar", list(_SHIPPED))]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return _set_calendar(ctx, _SHIPPED[self.name])


class _Definition(FieldType):
    """A whole calendar as JSON, with the keys of a calendar file."""

    def parse(self, text: str, scope: Scope) -> Calendar:
        try:
            return msgspec.json.decode(text, type=Calendar)
        except (msgspec.DecodeError, RecursionError) as error:
            raise BadInput(f"That is not a calendar: {str(error)[:200]}.") from None

    def format(self, value: Calendar, scope: Scope) -> str:
        return msgspec.json.encode(value).decode()


class LoadCalendar(Command, frozen=True, tag="core.calendar-load"):
    """Count days in the calendar of a file: our TOML, Simple Calendar or Fantasy Calendar.

    The entry stores it as `definition`, so the file is not needed again. `today` is the date to
    start from, unless the campaign already has one in this calendar. To bring in a file's
    holidays too, use `import`.
    """

    usage = "calendar load [FILE]"
    example = "calendar load reckoning.toml"
    read_into = {"file": ("definition", "today")}

    file: Annotated[str, ParsedText(str)] = ""
    today: DateText = ""
    definition: Annotated[Calendar, _Definition()] | None = None
    encoding: str = ""

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if self.definition is None:
            raise BadInput("Name the calendar's file, as in: calendar load reckoning.toml")
        self.definition.check()
        return _set_calendar(ctx, self.definition, self.today)
