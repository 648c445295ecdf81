"""Critical injuries. The ledger keeps each one's total and severity; its effect is in the book."""

from collections.abc import Iterator
from typing import Annotated

from ...core.commands import Command, DecisionContext
from ...core.dice import Die
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_text import integer
from ...core.field_types import FieldType, NewName, Scope, Who
from ...core.names import listed, sentence
from ...core.state import Names, State
from .harm import suffer
from .state import GAME, Critical, CriticalId


class CriticalSuffered(Event, frozen=True, tag="genesys.critical-suffered"):
    """Unless it is `extra`, it settles the first critical that was due, if any was."""

    who: Who
    injury: CriticalId
    roll: int
    total: int
    severity: str
    name: str = ""
    extra: bool = False

    highlight = True
    deed = "{who} suffers a critical injury."

    def evolve(self, state: State) -> State:
        sheet = GAME.sheet(state, self.who)
        crits = (*sheet.crits, Critical(self.injury, self.total, self.name))
        due = sheet.crits_due if self.extra else sheet.crits_due[1:]
        return GAME.with_sheet(state, self.who, crits=crits, crits_due=due)

    def narrate(self, names: Names) -> str:
        rolled = f", from a roll of {self.roll}" if self.roll != self.total else ""
        injury = f"{self.name}{', ' if self.name else ''}{self.total} ({self.severity.title()})"
        return f"{names(self.who)} suffers a critical injury: {injury}{rolled}."

    def recap(self, names: Names) -> str:
        injury = self.name or self.severity.title()
        return f"{names(self.who)} suffers a critical injury ({injury})."


class MinionStruck(Event, frozen=True, tag="genesys.minion-struck"):
    """A critical on minions. The events after it carry the wounds."""

    who: Who
    name: str = ""

    deed = "{who} suffers a critical hit."
    recap_as = "minor"

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, crits_due=())

    def narrate(self, names: Names) -> str:
        name = f": {self.name}" if self.name else ""
        return sentence(f"{names(self.who)} suffers a critical hit{name}")


class Died(Event, frozen=True, tag="genesys.died"):
    who: Who

    highlight = True
    deed = "{who} dies."

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, dead=True, crits_due=())

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} dies."


class CriticalHealed(Event, frozen=True, tag="genesys.critical-healed"):
    who: Who
    injury: CriticalId
    total: int

    deed = "{who}'s critical injury is healed."
    recap_as = "notable"

    def evolve(self, state: State) -> State:
        crits = (each for each in GAME.sheet(state, self.who).crits if each.id != self.injury)
        return GAME.with_sheet(state, self.who, crits=tuple(crits))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s critical injury ({self.total}) is healed."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} recovers from a critical injury."


def suffer_critical(
    ctx: DecisionContext, who: int, roll: int | None, bonus: int, name: str, *, extra: bool = False
) -> Iterator[Event]:
    """Roll an injury, or fell a minion. An `extra` one leaves any that is due still to come."""
    sheet, rules = GAME.sheet(ctx.state, who), GAME.rules(ctx.state).criticals
    if sheet.falls_to_criticals(GAME.rules(ctx.state)):
        if not sheet.standing:
            ctx.warn(f"{ctx.state.character(who).name} has nobody left standing.")
            yield MinionStruck(who, name)
            return
        if roll is not None:
            ctx.warn("A critical fells one minion whatever is rolled, so the roll is not used.")
        yield MinionStruck(who, name)
        # A member falls only above the threshold, so the first takes one wound more.
        yield from suffer(ctx, who, wounds=sheet.wounds_max + (not sheet.wounds))
        return
    [face] = ctx.dice.roll("critical", [Die("d100", 100)], () if roll is None else (roll,))
    bonus += rules.per_unhealed * len(sheet.crits) + (0 if extra else sum(sheet.crits_due[:1]))
    total = max(1, face + bonus)
    yield CriticalSuffered(who, (ctx.number, 0), face, total, rules.severity(total), name, extra)
    if total > rules.daunting and not sheet.dead:
        yield Died(who)


class SufferCritical(Command, frozen=True, tag="genesys.crit"):
    """Suffer a critical injury: d100, plus 10 for each unhealed one.

    `roll` is a real d100, before anything is added. `bonus` adds to it; what a fall or a Vicious
    weapon adds to one that is due is counted already. `name` goes on the sheet. On minions, a
    critical fells one of them.
    """

    usage = "crit WHO"
    example = "crit rook roll=30"
    by_players = True

    who: Who
    roll: int | None = None
    bonus: int = 0
    name: NewName = ""

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        return suffer_critical(ctx, self.who, self.roll, self.bonus, self.name)


class _Injury(FieldType):
    """Typed as a total or a place. A correction can move both, so its id is what is stored."""

    def parse(self, text: str, scope: Scope) -> CriticalId:
        crits, number = _of(scope), integer(text)
        if found := _numbered(crits, number):
            return found.id
        totals = listed(self.choices(scope), "or")
        has = f" of {number}. Choose {totals}" if crits else ""
        name = Names(scope.state)(scope.values.get("who", 0))
        raise Refusal("genesys.no-critical", f"{name} has no critical injury{has}.")

    def format(self, value: CriticalId, scope: Scope) -> str:
        crits = _of(scope)
        for place, each in enumerate(crits, 1):
            if each.id == value:
                # Of two with the same total, only its place can name the second.
                twin = _numbered(crits, each.total) != each == _numbered(crits, place)
                return str(place if twin else each.total)
        return f"#{value[0]}"

    def choices(self, scope: Scope) -> list[str]:
        return list(dict.fromkeys(str(each.total) for each in _of(scope)))


def _of(scope: Scope) -> tuple[Critical, ...]:
    owner = scope.state.subjects.get(scope.values.get("who", 0))
    return owner.sheet.crits if owner and owner.game == GAME.name else ()


def _numbered(crits: tuple[Critical, ...], number: int) -> Critical | None:
    by_place = crits[number - 1] if 1 <= number <= len(crits) else None
    return next((each for each in crits if each.total == number), by_place)


class HealCritical(Command, frozen=True, tag="genesys.crit-heal"):
    """Heal a critical injury, named by its total or else by its place in the list, from 1."""

    usage = "crit heal WHO INJURY"
    example = "crit heal rook 30"
    by_players = True

    who: Who
    injury: Annotated[CriticalId, _Injury()]

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(sheet.crits for _, sheet in GAME.sheets(state))

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        for each in GAME.sheet(ctx.state, self.who).crits:
            if each.id == self.injury:
                yield CriticalHealed(self.who, each.id, each.total)
                return
        name = ctx.state.character(self.who).name
        raise Refusal(
            "genesys.no-critical",
            f"{name} does not have the critical injury from #{self.injury[0]} at this point.",
        )
