"""A calendar file: the calendar itself, and its notes or events as occasions."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ...domain.common.occasions import AddOccasion
from ...domain.common.subjects import RESERVED
from ...domain.common.time import LoadCalendar, today
from ...domain.core import limits
from ...domain.core.calendars import Calendar, Date
from ...domain.core.dates import written
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.names import counted, listed, slug
from ...domain.notation.tokens import quote
from ...ledger.files.calendars.contents import NO_SUCH_DAY, CalendarFile, Occasion
from .context import ImportContext, digest, line
from .html_text import html_text


def enter(context: ImportContext, path: Path, file: CalendarFile, *, is_last: bool) -> None:
    """Of several calendars in one import, the last is the one that stays loaded."""
    known, secret = context.imported.digests, context.choices.secret
    # The open ones come first, so that a number after a name never hints at a secret.
    dated = sorted(filter(lambda it: _can_be(file, it), file.occasions), key=lambda it: it.secret)
    occasions = {_digest(file.calendar, each): each for each in dated}
    for key, each in occasions.items():
        if key in known and (secret or each.secret):
            context.remark_secrecy(str(path), 0, _name(each), secret=True)
    new = {key: each for key, each in occasions.items() if key not in known}
    own = digest(f"{month.name} {month.days} {month.longest}" for month in file.calendar.months)
    parts: list[str] = []
    if new or own not in known or (is_last and not _is_loaded(context, file.calendar)):
        context.remark_all(str(path), [*file.remarks, *_left_out(file)])
        context.note_source(path.name, [key for key in (own, *new) if key not in known])
        try:
            parts += _load(context, path, file)
            for each in new.values():
                _add(context, str(path), file.calendar, each)
        except (BadInput, Refusal) as error:
            raise BadInput(f"{path}: {error} Nothing was imported.") from None
    if long := [_name(each) for each in new.values() if each.lasts]:
        context.remark(str(path), 0, f"Only the first day is kept of {listed(long)}.")
    if new:
        hidden = sum(secret or each.secret for each in new.values())
        parts.append(counted(len(new), "occasion") + (f", {hidden} secret" if hidden else ""))
    context.finish(str(path), "calendar", listed(parts) or "the calendar was here already")


def _name(occasion: Occasion) -> str:
    return name if slug(name := line(occasion.name)) else "Occasion"


def _can_be(file: CalendarFile, occasion: Occasion) -> bool:
    if occasion.date and occasion.yearly:
        return 1 <= occasion.date.day <= file.calendar.months[occasion.date.month].longest
    return occasion.date is not None and file.calendar.exists(occasion.date)


def _digest(calendar: Calendar, occasion: Occasion) -> str:
    assert occasion.date
    year, month, day = occasion.date
    when = f"{day} {calendar.months[month].name} {'' if occasion.yearly else year}"
    return digest([occasion.name, when, occasion.html, occasion.secret_html])


def _left_out(file: CalendarFile) -> Iterator[str]:
    names: dict[str, list[str]] = {}
    for each in file.occasions:
        if not _can_be(file, each):
            names.setdefault(each.problem or NO_SUCH_DAY, []).append(_name(each))
    for problem, those in names.items():
        yield f"Left out where {problem}: {listed(those)}."


def _is_loaded(context: ImportContext, calendar: Calendar) -> bool:
    """Whatever it is called, since that may be only the name of its file."""
    loaded = context.batch.state.calendar
    return loaded is not None and replace(loaded, name=calendar.name) == calendar


def _load(context: ImportContext, path: Path, file: CalendarFile) -> Iterator[str]:
    batch, date = context.batch, written(file.calendar, file.today) if file.today else ""
    before, had_date = batch.state.calendar, today(batch.state)
    if not _is_loaded(context, file.calendar) or (date and not had_date):
        decision = batch.enter(LoadCalendar(today=date, definition=file.calendar))
        context.remark_all(str(path), decision.warnings)
        yield f"the calendar {file.calendar.name}" + (
            f" in place of {before.name}" if before else ""
        )
    if date and today(batch.state) != file.today:
        stays = f"The date stays {batch.state.story.date}. To take the file's: date {quote(date)}"
        context.remark(str(path), 0, stays)
    elif date and not had_date and any(each.yearly for each in file.occasions):
        context.remark(
            str(path),
            0,
            f"Today is {date}, and yearly occasions start in that year. To start in an earlier "
            f"one, undo, and import again after: calendar load {quote(str(path))} today=DATE",
        )


def _add(context: ImportContext, file: str, calendar: Calendar, occasion: Occasion) -> None:
    assert occasion.date
    batch, name, date = context.batch, _name(occasion), occasion.date
    if occasion.yearly:
        year = (today(batch.state) or date).year
        date = calendar.anniversary(date._replace(year=year), Date(year, 0, 1)) or date
    if context.character(name) is not None or slug(name) in RESERVED:
        taken, name = name, context.numbered(name)
        context.remark(file, 0, f"{taken}: That name is taken, so this one is called {name}.")
    text, hidden = html_text(occasion.html)
    secret = occasion.secret or context.choices.secret
    batch.enter(
        AddOccasion(
            name=name,
            date=written(calendar, date),
            yearly=occasion.yearly,
            secret=secret,
            story=text[: limits.STORY].strip(),
        )
    )
    who = batch.entries[-1].number
    context.note(text[limits.STORY :], who, secret=secret)
    context.note("\n".join([hidden, *html_text(occasion.secret_html)]), who, secret=True)
