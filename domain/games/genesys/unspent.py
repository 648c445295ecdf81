"""What is left of each character's latest check, for `spend` to draw on."""

from collections.abc import Iterator

from msgspec.structs import astuple, replace

from ...core.commands import DecisionContext
from ...core.events import Event
from ...core.field_types import Who
from ...core.ids import ItemId
from ...core.names import counted, listed
from ...core.state import Names, State
from .harm import suffer
from .state import GAME, Check, Treatment, Unspent, Wounding


def in_words(symbols: Unspent) -> str:
    """`2 advantages and 1 Triumph`; empty for none."""
    counts = (
        (symbols.advantage, "advantage", ""),
        (symbols.triumph, "Triumph", ""),
        (symbols.threat, "threat", "threat"),
        (symbols.despair, "Despair", ""),
    )
    return listed(counted(*each) for each in counts if each[0])


def with_latest(state: State, who: int, it: Wounding | Treatment | None) -> State:
    latest = GAME.table(state).latest
    if it is not None:
        return GAME.with_table(state, latest={**latest, who: it})
    if who not in latest:
        return state
    return GAME.with_table(state, latest={key: latest[key] for key in latest if key != who})


class SymbolsLeft(Event, frozen=True, tag="genesys.symbols-left"):
    who: Who
    unspent: Unspent

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, unspent=self.unspent)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} has {in_words(self.unspent) or 'nothing'} left to spend."


class HitWounded(Event, frozen=True, tag="genesys.hit-wounded"):
    who: Who
    target: Who
    weapon: ItemId | None

    quiet = True
    outward = True  # for a veiled target; the attack hides it where the weapon is behind a veil

    def evolve(self, state: State) -> State:
        return with_latest(state, self.who, Wounding(self.target, self.weapon))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} has wounded {names(self.target)}."


class TreatmentNoted(Event, frozen=True, tag="genesys.treatment-noted"):
    who: Who
    patient: Who
    passed: bool
    eased: int

    quiet = True

    def evolve(self, state: State) -> State:
        return with_latest(state, self.who, Treatment(self.patient, self.passed, self.eased))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} may still spend advantages on {names(self.patient)}."


def can_spend(state: State) -> bool:
    return GAME.name in state.rules and GAME.rules(state).checks.spend_later


def keep_symbols(state: State, who: int, check: Check) -> list[Event]:
    """The symbols of a new check, in place of the last one's."""
    net = check.advantage
    unspent = Unspent(max(0, net), check.triumph, max(0, -net), check.despair)
    changed = can_spend(state) and unspent != GAME.sheet(state, who).unspent
    return [SymbolsLeft(who, unspent)] if changed else []


def use_advantages(ctx: DecisionContext, who: int, count: int) -> Iterator[Event]:
    """Strike off advantages that a rule has used, as far as there are any."""
    unspent = GAME.sheet(ctx.state, who).unspent
    if used := min(count, unspent.advantage):
        yield SymbolsLeft(who, replace(unspent, advantage=unspent.advantage - used))
        yield from take_back_strain(ctx, who)


def less(unspent: Unspent, cost: Unspent) -> Unspent:
    return Unspent(*(max(0, a - b) for a, b in zip(astuple(unspent), astuple(cost), strict=True)))


def take_back_strain(ctx: DecisionContext, who: int) -> Iterator[Event]:
    """After Medicine, advantages ease the patient's strain only for as long as they are unspent."""
    it, left = GAME.table(ctx.state).latest.get(who), GAME.sheet(ctx.state, who).unspent.advantage
    if isinstance(it, Treatment) and it.eased > left:
        yield TreatmentNoted(who, it.patient, it.passed, left)
        yield from suffer(ctx, it.patient, strain=it.eased - left)
