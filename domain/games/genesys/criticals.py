"""Critical injuries. The ledger keeps each one's total and severity; its effect is in the book."""

from collections.abc import Iterator
from typing import Annotated

from ...core.commands import Command, DecisionContext
from ...core.dice import Die
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_text import integer
from ...core.field_types import FieldType, Scope, Who
from ...core.names import listed
from ...core.state import Names, State
from .state import GAME, Critical, CriticalId


class CriticalDue(Event, frozen=True, tag="genesys.critical-due"):
    who: Who
    bonus: int = 0

    def evolve(self, state: State) -> State:
        due = GAME.sheet(state, self.who).crits_due
        return GAME.with_sheet(state, self.who, crits_due=(*due, self.bonus))

    def narrate(self, names: Names) -> str:
        extra = f" at +{self.bonus}" if self.bonus else ""
        return f"{names(self.who)} is due a critical injury{extra}."


class CriticalSuffered(Event, frozen=True, tag="genesys.critical-suffered"):
    """It settles the first critical that was due, if any was."""

    who: Who
    injury: CriticalId
    roll: int
    total: int
    severity: str

    highlight = True
    deed = "{who} suffers a critical injury."

    def evolve(self, state: State) -> State:
        sheet = GAME.sheet(state, self.who)
        crits = (*sheet.crits, Critical(self.injury, self.total))
        return GAME.with_sheet(state, self.who, crits=crits, crits_due=sheet.crits_due[1:])

    def narrate(self, names: Names) -> str:
        rolled = f", from a roll of {self.roll}" if self.roll != self.total else ""
        severity = self.severity.title()
        return f"{names(self.who)} suffers a critical injury: {self.total} ({severity}){rolled}."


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

    def evolve(self, state: State) -> State:
        crits = (each for each in GAME.sheet(state, self.who).crits if each.id != self.injury)
        return GAME.with_sheet(state, self.who, crits=tuple(crits))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s critical injury ({self.total}) is healed."


class SufferCritical(Command, frozen=True, tag="genesys.crit"):
    """Suffer a critical injury: d100, plus 10 for each unhealed one.

    `roll` is a real d100, before anything is added. `bonus` is for Vicious and the like; what a
    fall adds is counted already.
    """

    usage = "crit WHO"
    example = "crit rook roll=30"
    by_players = True

    who: Who
    roll: int | None = None
    bonus: int = 0

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        sheet, rules = GAME.sheet(ctx.state, self.who), GAME.rules(ctx.state).criticals
        typed = () if self.roll is None else (self.roll,)
        [roll] = ctx.dice.roll("critical", [Die("d100", 100)], typed)
        added = rules.per_unhealed * len(sheet.crits) + sum(sheet.crits_due[:1]) + self.bonus
        total = max(1, roll + added)
        yield CriticalSuffered(self.who, (ctx.number, 0), roll, total, rules.severity(total))
        if total > rules.daunting and not sheet.dead:
            yield Died(self.who)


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
