"""Who is on stage. Those off it stay out of the table's view, reminders and rolls for all."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from ..core.commands import Command, DecisionContext
from ..core.events import Event
from ..core.field_types import Who
from ..core.names import listed
from ..core.state import Names, State


class StageChanged(Event, frozen=True, tag="core.stage-changed"):
    who: tuple[Who, ...]
    onstage: bool
    absent: bool = False

    outward = True

    def evolve(self, state: State) -> State:
        for who in self.who:
            state = state.with_subject(who, offstage=not self.onstage, absent=self.absent)
        return state

    def narrate(self, names: Names) -> str:
        where = "on stage" if self.onstage else "away this session" if self.absent else "off stage"
        return f"{listed(map(names, self.who))} {'is' if len(self.who) == 1 else 'are'} {where}."

    def recap(self, names: Names) -> str:
        one, many = ("arrives", "arrive") if self.onstage else ("leaves", "leave")
        verb = one if len(self.who) == 1 else many
        return self.narrate(names) if self.absent else f"{listed(map(names, self.who))} {verb}."


def change_stage(
    state: State, who: Iterable[int], *, onstage: bool, absent: bool = False
) -> Iterator[Event]:
    """One event for those whom players know, and one for the secret."""
    moved = [state.character(each) for each in dict.fromkeys(who)]
    for secret in (False, True):
        if group := tuple(each.id for each in moved if each.secret == secret):
            yield StageChanged(group, onstage, absent)


def bring_on(state: State, who: Iterable[int]) -> Iterator[Event]:
    """Bring on stage those who are not there yet."""
    return change_stage(state, [it for it in who if state.character(it).offstage], onstage=True)


class _Move(Command, frozen=True):
    onstage: ClassVar[bool]

    who: tuple[Who, ...]

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(each.offstage == cls.onstage for each in state.active())

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        for character in map(ctx.state.character, self.who):
            if character.offstage != self.onstage:
                ctx.warn(f"{character.name} was already {'on' if self.onstage else 'off'} stage.")
        return change_stage(ctx.state, self.who, onstage=self.onstage)


class Onstage(_Move, frozen=True, tag="core.onstage"):
    """Bring characters into the table's view."""

    usage = "onstage WHO"
    example = "onstage goblin"
    onstage = True


class Offstage(_Move, frozen=True, tag="core.offstage"):
    """Take characters out of the table's view. You can still name them."""

    usage = "offstage WHO"
    example = "offstage goblin"
    onstage = False
