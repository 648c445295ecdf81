"""Favor, counted in segments for each god."""

from collections.abc import Iterator

from ...core.commands import Command, DecisionContext
from ...core.events import Event
from ...core.field_types import Signed, Who
from ...core.names import listed, matches, sentence, slug
from ...core.state import Names, State
from .spelling import warn_of_slip
from .state import GAME, Favor, Sheet
from .terms import God, proper


class FavorChanged(Event, frozen=True, tag="progeny.favor-changed"):
    who: Who
    god: str
    amount: int
    favor: int

    def evolve(self, state: State) -> State:
        favor = {slug(self.god): Favor(self.god, self.favor)}
        return GAME.with_sheet(state, self.who, favor=GAME.sheet(state, self.who).favor | favor)

    def narrate(self, names: Names) -> str:
        if not self.amount:
            return f"{names(self.who)}'s favor with {self.god} stays at {self.favor}."
        verb = "gains" if self.amount > 0 else "loses"
        return sentence(f"{names(self.who)} {verb} {abs(self.amount)} favor with {self.god}")


def favor_with(sheet: Sheet, god: str) -> Favor:
    """A character's standing with a god, under the name first given."""
    return sheet.favor.get(slug(god)) or Favor(proper(god))


def warn_of_new_god(ctx: DecisionContext, sheet: Sheet, god: str) -> None:
    if slug(god) in sheet.favor:
        return
    # Gods are free text, so a shortened name is a new god: Ra is not Rahu.
    if alike := matches(god, {each.god: each.god for each in sheet.favor.values()}):
        ctx.warn(f"{proper(god)} is a new god on this sheet, counted apart from {listed(alike)}.")
    else:
        warn_of_slip(ctx, "god", proper(god))


def change_favor(ctx: DecisionContext, who: int, god: str, amount: int) -> FavorChanged:
    sheet = GAME.sheet(ctx.state, who)
    was = favor_with(sheet, god)
    warn_of_new_god(ctx, sheet, god)
    if was.segments + amount < 0:
        ctx.warn("Favor stops at 0.")
    favor = max(0, was.segments + amount)
    return FavorChanged(who, was.god, favor - was.segments, favor)


class ChangeFavor(Command, frozen=True, tag="progeny.favor"):
    """Raise or lower a character's favor with a god, in segments. It stops at 0."""

    usage = "favor WHO GOD AMOUNT"
    example = "favor izzo Apollo +2"
    by_players = True

    who: Who
    god: God
    amount: Signed

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield change_favor(ctx, self.who, self.god, self.amount)
