"""What lies ahead: open threads, the calendar and the GM's plans."""

from collections.abc import Iterator

from msgspec import Struct

from ..domain.common.time import days_left, next_date, today
from ..domain.core.dates import written
from ..domain.core.ids import age
from ..domain.core.names import listed, sentence
from ..domain.core.state import Names, State
from ..domain.core.subjects import OPEN, Subject

NEAR = 7  # days ahead that `status` reminds of
_REMINDED = 5  # at most, in one status


class Dated(Struct, frozen=True):
    """A thread or an occasion."""

    name: str
    kind: str
    status: str  # empty for an occasion
    due: str  # for a yearly occasion, its next day
    days_left: int | None  # below 0 once past; None where there is nothing to count
    yearly: bool
    about: tuple[str, ...]
    description: str
    secret: bool

    def is_late(self) -> bool:
        return self.kind == "thread" and (self.days_left or 0) < 0

    def facts(self) -> str:
        """`Due 8 March 1924, in 3 days. About Quill.`"""
        date = ", ".join(filter(None, (self.due, self.when(), "every year" if self.yearly else "")))
        date = f"Due {date}" if date and self.kind == "thread" else date
        about = f"About {listed(self.about)}" if self.about else ""
        return " ".join(map(sentence, filter(None, (date, about))))

    def when(self) -> str:
        """`in 3 days`, `today`, `2 days late`; empty where days cannot be counted."""
        if self.days_left is None:
            return ""
        if self.days_left >= 0:
            return {0: "today", 1: "tomorrow"}.get(self.days_left, f"in {self.days_left:,} days")
        days = "1 day" if self.days_left == -1 else f"{-self.days_left:,} days"
        return f"{days} late" if self.kind == "thread" else f"{days} ago"


class Agenda(Struct, frozen=True):
    calendar: str  # its name; empty if there is none
    date: str
    weekday: str
    coming: tuple[Dated, ...]  # late threads first
    past: tuple[Dated, ...]  # occasions, oldest first


class PreparedScene(Struct, frozen=True):
    name: str
    goal: str
    location: str
    cast: tuple[str, ...]
    prep: str


def dated(state: State, subject: Subject) -> Dated:
    date, calendar = next_date(state, subject, today(state)), state.calendar
    return Dated(
        subject.name,
        subject.kind,
        subject.status,
        written(calendar, date) if calendar and date else subject.due,
        days_left(state, subject),
        subject.yearly,
        tuple(map(Names(state), subject.links)),
        subject.lore.description,
        subject.secret,
    )


def soonest_first(state: State, subjects: list[Subject]) -> tuple[Dated, ...]:
    """Those with a day in the calendar come first, and closed threads last."""

    def urgency(it: Subject) -> tuple[object, ...]:
        date = next_date(state, it, today(state))
        return it.status not in ("", OPEN), date is None, date or (), not it.due, age(it.id)

    return tuple(dated(state, each) for each in sorted(subjects, key=urgency))


def threads(state: State, *, closed: bool = False) -> tuple[Dated, ...]:
    found = state.subjects.of_kind("thread")
    return soonest_first(
        state, [it for it in found if closed or (it.status == OPEN and not it.retired)]
    )


def agenda(state: State) -> Agenda:
    calendar, date = state.calendar, today(state)
    found = soonest_first(state, [state.subjects[who] for who in state.subjects.with_dates])
    past = tuple(it for it in found if it.kind == "occasion" and (it.days_left or 0) < 0)
    return Agenda(
        calendar.name if calendar else "",
        state.story.date,
        calendar.weekday(date) if calendar and date else "",
        tuple(it for it in found if it.kind == "thread" or (it.days_left or 0) >= 0),
        past,
    )


def date_reminders(state: State) -> Iterator[str]:
    """What is late or near."""
    if not today(state):
        return
    near = [it for it in agenda(state).coming if it.days_left is not None and it.days_left <= NEAR]
    for it in near[:_REMINDED]:
        when = f"due {it.when()}" if it.kind == "thread" and not it.is_late() else it.when()
        name = f"{it.name} (secret)" if it.secret else it.name
        yield sentence(f"{when[0].upper()}{when[1:]}: {name}")
    if len(near) > _REMINDED:
        yield f"More is late or near: {len(near) - _REMINDED}. To list it: calendar"


def plans(state: State) -> tuple[PreparedScene, ...]:
    return tuple(
        PreparedScene(it.name, it.goal, it.location, tuple(map(Names(state), it.cast)), it.prep)
        for it in state.plans.values()
    )
