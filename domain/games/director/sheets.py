"""Writing a Director sheet by hand, with the words of its paths."""

from collections.abc import Iterator
from fractions import Fraction
from typing import get_args

from ...common.fields import unknown_field
from ...core.commands import DecisionContext
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_text import new_name
from ...core.field_types import Who
from ...core.names import match, slug
from ...core.pools import read_pool
from ...core.state import Names, State
from .amounts import exact, shown, stored
from .pools import panic_since, with_pool
from .risks import MitigationSet
from .state import GAME, POOLS, Degree, PoolName, Sheet

PLAIN_FIELDS = ("size", *(key + part for key in POOLS for part in ("", ".max")))


class SheetOpened(Event, frozen=True, tag="director.sheet-opened"):
    """A blank sheet for a new character, or the whole of a revealed one's."""

    who: Who
    sheet: Sheet

    quiet = True

    def evolve(self, state: State) -> State:
        return state.with_subject(self.who, sheet=self.sheet)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s Director sheet is on the table."


class SizeSet(Event, frozen=True, tag="director.size-set"):
    who: Who
    size: str

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, size=self.size)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s Size is {shown(Fraction(self.size))}."


class PoolSet(Event, frozen=True, tag="director.pool-set"):
    who: Who
    pool: PoolName
    value: int | None = None
    max: int | None = None

    quiet = True

    def evolve(self, state: State) -> State:
        return with_pool(state, self.who, self.pool, self.value, self.max)

    def narrate(self, names: Names) -> str:
        numbers = (("is", self.value), ("stops at", self.max))
        facts = " and ".join(f"{verb} {number}" for verb, number in numbers if number is not None)
        return f"{names(self.who)}'s {POOLS[self.pool]} {facts}."


def write_sheet(ctx: DecisionContext, who: int, fields: dict[str, str]) -> Iterator[Event]:
    if ctx.state.character(who).sheet is None:
        yield SheetOpened(who, Sheet(stored(GAME.rules(ctx.state).standard_size)))
    sheet = GAME.sheet(ctx.state, who)
    if "size" in fields:
        if (size := exact(fields["size"])) <= 0:
            raise Refusal("core.out-of-range", f"Size must be above 0, not {shown(size)}.")
        yield SizeSet(who, str(size))
    for name, label in POOLS.items():
        if (numbers := read_pool(sheet.pool(name), label, name, fields)) != (None, None):
            yield PoolSet(who, name, *numbers)
    for key, text in fields.items():
        section, _, hazard = key.partition(".")
        if section == "mitigation" and hazard:
            known = sheet.mitigations.get(slug(hazard))
            degree = match(text, {each: each for each in get_args(Degree)}, "degree")
            yield MitigationSet(who, known.hazard if known else new_name(hazard), degree)
        elif key not in PLAIN_FIELDS:
            raise unknown_field(key, [*PLAIN_FIELDS, "mitigation.HAZARD"])
    yield from panic_since(sheet, ctx, who)
