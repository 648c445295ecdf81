"""Stimpacks and painkillers, each of which heals less than the last until the patient sleeps."""

from collections.abc import Iterator
from typing import ClassVar

from ...common.items import item_named, set_count
from ...core.commands import Command, DecisionContext
from ...core.events import Event
from ...core.field_types import Who
from ...core.state import Names, State
from .harm import mend
from .state import GAME


class StimpackGiven(Event, frozen=True, tag="genesys.stimpack-given"):
    who: Who
    patient: Who
    name: str

    outward = True

    def narrate(self, names: Names) -> str:
        if self.who == self.patient:
            return f"{names(self.who)} takes a {self.name}."
        return f"{names(self.who)} gives {names(self.patient)} a {self.name}."


class StimpackCounted(Event, frozen=True, tag="genesys.stimpack-counted"):
    """It leaves out the giver, who may be a secret."""

    who: Who
    count: int

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, stimpacks=self.count)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} has had {self.count} since they last slept."


class _Dose(Command, frozen=True):
    by_players = True
    names: ClassVar[tuple[str, str]]  # its own first

    who: Who
    patient: Who | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        giver = ctx.state.character(self.who)
        patient = ctx.state.character(self.who if self.patient is None else self.patient)
        sheet = GAME.sheet(ctx.state, patient.id)
        heals = max(0, GAME.rules(ctx.state).stimpacks.heals - sheet.stimpacks)
        if not heals:
            ctx.warn(f"{patient.name} has had {sheet.stimpacks}, so until they sleep none heals.")
        elif not sheet.wounds:
            ctx.warn(f"{patient.name} has no wounds.")
        yield StimpackGiven(self.who, patient.id, self.names[0])
        yield from mend(ctx, patient.id, wounds=heals)
        yield StimpackCounted(patient.id, sheet.stimpacks + 1)
        held = (item_named(giver, name + end) for name in self.names for end in ("", "s"))
        if (item := next((each for each in held if each is not None), None)) is None:
            ctx.warn(f"{giver.name} has no {self.names[0]} on their sheet, so none is used up.")
        else:
            yield from set_count(ctx, self.who, item, giver.items[item].count - 1)


class Stimpack(_Dose, frozen=True, tag="genesys.stimpack"):
    """Take a stimpack, or give a patient one. It heals 5 wounds, then 4, and so on until sleep.

    It uses up one of the giver's, if they have any.
    """

    usage = "stimpack WHO [PATIENT]"
    example = "stimpack wren rook"
    names = ("stimpack", "painkiller")


class Painkiller(_Dose, frozen=True, tag="genesys.painkiller"):
    """Take a painkiller, or give a patient one. It works as a stimpack does, and counts as one."""

    usage = "painkiller WHO [PATIENT]"
    example = "painkiller rook"
    names = ("painkiller", "stimpack")
