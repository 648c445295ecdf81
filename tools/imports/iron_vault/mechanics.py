"""A journal's moves, meters, assets and clocks, entered as core entries."""

import re
from collections import Counter

from ....domain.common.characters import NO_GAME, AddCharacter, SetFields
from ....domain.common.clocks import AddClock, RemoveClock, TickClock
from ....domain.common.items import AddItem, RemoveItem
from ....domain.common.meters import AddMeter, ChangeMeter
from ....domain.common.rolls import RollDice
from ....domain.core import limits
from ....domain.core.errors import BadInput, Refusal
from ....domain.core.names import match, matches, slug
from ....domain.core.state import Clock
from ..context import ImportContext, digest, letters, line, name, story
from .beats import (
    Advanced,
    Beat,
    Closed,
    Held,
    Link,
    Metered,
    Noted,
    Opened,
    Rolled,
    Unread,
    clock_key,
    is_legacy,
    note_name,
)
from .journals import Journal
from .protagonist import hero, is_known
from .vault import Vault, clock_sizes, open_actors


class Mechanics:
    """With `hidden`, nothing that players see is changed."""

    def __init__(
        self, context: ImportContext, journal: Journal, vault: Vault, *, hidden: bool
    ) -> None:
        self.context, self.batch = context, context.batch
        self.journal, self.vault, self.hidden = journal, vault, hidden
        self.counts = Counter[str]()
        self.cause = ""  # the latest move
        self.told = False  # prose has followed it
        self.actor = next(open_actors(journal), "")
        self.guessed = ""
        self.sizes = clock_sizes(journal)
        self.said: set[str] = set()

    def after_prose(self) -> None:
        """A move explains what follows its own telling, and nothing later."""
        self.cause, self.told = "" if self.told else self.cause, True

    def after_heading(self) -> None:
        self.cause = ""

    def _remark(self, beat: Beat, message: str) -> None:
        self.context.remark(str(self.journal.path), beat.line, message)

    def _remark_once(self, beat: Beat, message: str) -> None:
        if message not in self.said:
            self.said.add(message)
            self._remark(beat, message)

    def _expose(self, beat: Beat, what: str, *, secret: bool) -> None:
        """Report a change that cannot be as hidden, or as open, as the text that makes it."""
        if beat.secret and not secret:
            self._remark_once(beat, f"{what} is in the open, so players see its hidden changes.")
        elif secret and not beat.secret:
            self._remark_once(beat, f"{what} is secret, so players see none of it until reveal.")

    def enter(self, beat: Beat) -> None:
        self.actor = beat.actor.name if beat.actor and not beat.secret else self.actor
        try:
            self._enter(beat)
        except (BadInput, Refusal) as error:
            kept = beat.what.text if isinstance(beat.what, Unread) else beat.said
            self.context.note(kept, secret=beat.secret)
            self._remark(beat, f"{error} It is kept as a note.")

    def _enter(self, beat: Beat) -> None:
        if self.hidden and (told := self._in_the_open(beat)):
            self.context.note(told, secret=True)
            return
        match beat.what:
            case Unread(_, problem):
                raise BadInput(problem)
            case Noted(text, own, cause):
                self.context.note(text, self._who(beat) if own else None, secret=beat.secret)
                self._follow(beat, cause)
            case Rolled(formula, faces, text, own, cause):
                who = self._who(beat) if own else None
                self.batch.enter(
                    RollDice(formula, who, faces, secret=beat.secret, story=_story(text))
                )
                self.counts["roll"] += 1
                self._follow(beat, cause)
            case Metered() as change:
                self._meter(beat, change)
                self._follow(beat, change.cause)
            case Held(title, held):
                self._asset(beat, name(title), held=held)
            case Opened(link, size, text):
                self._open(beat, link, size or self._size_of(link), text)
            case Advanced() as change:
                self._advance(beat, change)
            case Closed(link, text):
                if (clock := self._clock(link)) is None:
                    self.context.note(f"{link.name}: {text}", secret=beat.secret)
                else:
                    self._changing(beat, link, clock)
                    self.batch.enter(RemoveClock(clock, story=_story(text)))

    def _in_the_open(self, beat: Beat) -> str:
        """In words, a change to a clock that players see."""
        if not isinstance(what := beat.what, Advanced | Closed):
            return ""
        if (number := self._clock(what.link)) is None or self.batch.state.clocks[number].secret:
            return ""
        change = f" goes from {what.start} to {what.end}." if isinstance(what, Advanced) else ":"
        return f"{what.link.name}{change} {what.text}"

    def _follow(self, beat: Beat, cause: str) -> None:
        if cause:
            self.cause, self.told = "" if beat.secret else f"After {cause}.", False

    def _who(self, beat: Beat) -> int:
        state, chosen = self.batch.state, self.context.choices.who
        if beat.actor or not (chosen or self.guessed):
            called = beat.actor.name if beat.actor else self.actor
        else:
            if chosen and (exact := state.subjects.named(chosen)):
                return exact.id
            names = {it.id: it.name for it in state.subjects.of_kind("character")} if chosen else {}
            if chosen and matches(chosen, names):
                return match(chosen, names, "character")
            called = chosen or self.guessed
        if not called:
            called = self.guessed = hero(self.journal, self.vault, state)
            guess = f"It names no actor, so its moves are {called}'s. For another's: --who NAME"
            self.context.remark(str(self.journal.path), 0, guess)
        if (who := self.context.character(name(called))) is None:
            secret = self.hidden or (bool(beat.actor) and not is_known(called, self.vault, chosen))
            self.batch.enter(AddCharacter(name(called), secret=secret, rules=NO_GAME))
            if secret:
                self._remark(beat, f"{called} acts only in hidden text, so is secret until reveal.")
            who = self.batch.entries[-1].number
        return who

    def _broken(self, beat: Beat, what: str, start: int, last: int) -> str:
        """Report a value that does not start where it last ended, and give the repair's story."""
        self._remark(beat, f"{what} starts at {start} here, but last stood at {last}.")
        place = f"{self.journal.path.name}, line {beat.line}"
        return _story(f"The journal goes on from {start} without saying why ({place}).")

    def _meter(self, beat: Beat, change: Metered) -> None:
        # An asset's meter is written `Starship / Integrity`, and a field can hold no slash.
        title = name(re.sub(r"[/\\=]", " ", change.name[:1].upper() + change.name[1:]))
        who = self._who(beat)
        character = self.batch.state.character(who)
        meter, called = character.meters.get(slug(title)), f"{character.name}'s {title}"
        if beat.secret and not character.secret and (meter is None or self.hidden):
            # A meter is as open as its character, so adding this one would give its name away.
            told = f"{title} goes from {change.start} to {change.end}. {change.text}"
            self.context.note(told, who, secret=True)
            self.counts["secret note"] += 1
            kept = "is first named in hidden text, so its changes there are only secret notes."
            if not self.hidden:
                self._remark_once(beat, f"{called} {kept}")
            return
        if not character.secret:
            self._expose(beat, called, secret=False)
        if meter is None:
            self.batch.enter(AddMeter(who, title, change.start))
        elif meter.value != change.start:
            why = self._broken(beat, called, change.start, meter.value)
            fields = {f"meter.{slug(title)}": str(change.start)}
            self.batch.enter(SetFields(who, fields=fields, story=why))
        text = "" if beat.secret else change.text or self.cause
        amount = change.end - change.start
        self._warn(beat, ChangeMeter(who, slug(title), amount, story=_story(text)))
        self.counts["meter change"] += 1

    def _warn(self, beat: Beat, command: ChangeMeter | TickClock) -> None:
        if abs(command.amount) > limits.NUMBER:
            raise BadInput(f"Numbers stop at {limits.NUMBER:,}.")
        for warning in self.batch.enter(command).warnings:
            self._remark(beat, warning)

    def _asset(self, beat: Beat, title: str, *, held: bool) -> None:
        who = self._who(beat)
        character = self.batch.state.character(who)
        item = next((n for n, it in character.items.items() if slug(it.name) == slug(title)), None)
        if beat.secret or character.game or held == (item is not None):
            text = f"Asset {'added' if held else 'removed'}: {title}"
            self.context.note(text, who, secret=beat.secret)
        else:
            self.batch.enter(AddItem(who, title) if item is None else RemoveItem(who, item))

    def _clock(self, link: Link) -> int | None:
        """The clock that is named as the link's note is, or that was made from that note."""
        clocks = self.batch.state.clocks.items()
        key, known = clock_key(link), self.context.imported.digests
        if is_legacy(link):
            alike = ((n, it) for n, it in clocks if letters(it.name).startswith(letters(link.name)))
            return next((n for n, it in alike if _tie(link, it.name) in known), None)
        named = [number for number, each in clocks if letters(each.name) == key]
        return next(iter(named or (n for n, it in clocks if _tie(link, it.name) in known)), None)

    def _add_clock(self, beat: Beat, link: Link, size: int, text: str = "") -> int:
        title, note = name(link.name if letters(link.name) else note_name(link)), note_name(link)
        if any(letters(each.name) == letters(title) for each in self.batch.state.clocks.values()):
            title = name(f"{line(title, limits.NAME // 2)} ({note})")
            self._remark(beat, f"Another clock is called {link.name}, so this one is {title}.")
        self.batch.enter(AddClock(title, size, secret=beat.secret, story=text))
        number = self.batch.entries[-1].number
        if (
            letters(title) != clock_key(link)
            and _tie(link, title) not in self.context.imported.digests
        ):
            # A later journal, imported another day, may have only the note in common with this.
            source = f"{self.journal.path.name}, where {note} is {title}"
            self.context.note_source(source, [_tie(link, title)])
        return number

    def _changing(self, beat: Beat, link: Link, number: int) -> Clock:
        clock = self.batch.state.clocks[number]
        self._expose(beat, clock.name, secret=clock.secret)
        # A title that only gains a tag, such as `(Vow)`, is not worth a remark.
        if letters(clock.name) not in letters(link.name) not in letters(clock.name):
            self._remark_once(beat, f"{clock.name} is titled {link.name} here, but keeps its name.")
        return clock

    def _size_of(self, link: Link) -> int:
        return self.sizes.get(clock_key(link), self.vault.clock_sizes.get(clock_key(link), 0))

    def _open(self, beat: Beat, link: Link, size: int, text: str) -> None:
        if size and self._clock(link) is None:
            self._add_clock(beat, link, size, text)
        elif size:
            self.context.note(f"{link.name}: {text or 'A clock.'}", secret=beat.secret)
        else:
            self.context.note(f"A clock is set: {link.name}", secret=beat.secret)
            self._remark(beat, f"{link.name} has no size until it advances, so it is only a note.")

    def _advance(self, beat: Beat, change: Advanced) -> None:
        number = self._clock(change.link)
        if number is not None:
            old = self._changing(beat, change.link, number)
            if old.size != change.size:
                sizes = f"{change.size} segments here, but had {old.size}"
                self._remark(beat, f"{old.name} has {sizes}.")
                self.batch.enter(RemoveClock(number, story="It starts again at another size."))
                number = None
        if number is None:
            number = self._add_clock(beat, change.link, change.size)
            if change.start:
                self._warn(beat, TickClock(number, change.start, story="As the journal finds it."))
        elif (last := (clock := self.batch.state.clocks[number]).filled or 0) != change.start:
            why = self._broken(beat, clock.name, change.start, last)
            self._warn(beat, TickClock(number, change.start - last, story=why))
        text = _story(f"{self.cause} {change.text}")
        self._warn(beat, TickClock(number, change.end - change.start, story=text))
        self.counts["clock change"] += 1


def _tie(link: Link, title: str) -> str:
    """Stands for a clock's having been made from a note of another name."""
    return digest(["clock", clock_key(link), letters(title)])


def _story(text: str) -> str:
    if len(text) > limits.STORY:
        raise BadInput(f"That is too long: {limits.STORY:,} characters at most.")
    return story(text)
