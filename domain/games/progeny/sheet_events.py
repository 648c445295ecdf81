"""The events of a sheet written by hand. Each holds only what was set; None leaves a value be."""

from typing import Any

from msgspec.structs import replace

from ...core.events import Event
from ...core.field_types import Who
from ...core.ids import ItemId
from ...core.state import Names, State
from .capacities import with_capacity
from .gear import with_gear
from .state import GAME, Favor, Sheet, Source, Talent
from .terms import CAPACITY


def _given(event: Event, *fields: str) -> dict[str, Any]:
    return {field: value for field in fields if (value := getattr(event, field)) is not None}


class SheetOpened(Event, frozen=True, tag="progeny.sheet-opened"):
    """A new sheet, or the whole of one that players have not seen before."""

    who: Who
    sheet: Sheet

    quiet = True

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, sheet=self.sheet)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s sheet is laid on the table."


class SheetWritten(Event, frozen=True, tag="progeny.sheet-written"):
    who: Who
    life_lines: int | None = None
    wounds: int | None = None
    expertise: tuple[str, ...] | None = None
    talents: tuple[Talent, ...] | None = None
    owed: tuple[Source, ...] | None = None
    actions: dict[str, int] = {}
    favor: dict[str, Favor] = {}
    cycle: dict[str, int] = {}

    quiet = True

    def evolve(self, state: State) -> State:
        sheet = GAME.sheet(state, self.who)
        return GAME.with_sheet(
            state,
            self.who,
            actions=sheet.actions | self.actions,
            favor=sheet.favor | self.favor,
            cycle=replace(sheet.cycle, **self.cycle),
            **_given(self, "life_lines", "wounds", "expertise", "talents", "owed"),
        )

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s sheet is filled in."


class CapacityWritten(Event, frozen=True, tag="progeny.capacity-written"):
    who: Who
    capacity: str
    score: int | None = None
    min: int | None = None
    max: int | None = None

    quiet = True

    def evolve(self, state: State) -> State:
        return with_capacity(state, self.who, self.capacity, **_given(self, "score", "min", "max"))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s {CAPACITY.title(names, self.capacity)} is filled in."


class GearWritten(Event, frozen=True, tag="progeny.gear-written"):
    who: Who
    item: ItemId
    handling: tuple[str, ...] | None = None
    range: str | None = None
    armor_type: str | None = None
    coverage: str | None = None
    soak: int | None = None
    soak_lost: int | None = None
    broken: bool | None = None

    quiet = True

    def evolve(self, state: State) -> State:
        changes = _given(self, "handling", "range", "coverage", "soak", "soak_lost", "broken")
        if self.armor_type is not None:
            changes["type"] = self.armor_type
        return with_gear(state, self.who, self.item, **changes)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s {names(self.item)} is filled in."
