"""`spend`: using the symbols of a character's latest check, once the dice have been seen."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import astuple

from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_types import NewName, ParsedText, Who
from ...core.names import counted, sentence, slug
from ...core.state import Names, State
from . import dice
from .attacks import weapon_of
from .criticals import suffer_critical
from .harm import mend
from .qualities import critical_bonus
from .state import GAME, Treatment, Unspent, Wounding
from .unspent import can_spend, in_words, less, take_back_strain, with_latest


class SymbolsSpent(Event, frozen=True, tag="genesys.symbols-spent"):
    who: Who
    spent: Unspent
    left: Unspent
    on: str = ""

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, unspent=self.left)

    def deed_template(self) -> str:
        # How many would give away a weapon's critical rating.
        return "{who} spends symbols on {on}." if self.on else self._spending("{who}") + "."

    def narrate(self, names: Names) -> str:
        left = f", with {words} left" if (words := in_words(self.left)) else ""
        return f"{self._spending(names(self.who))}{left}."

    def recap(self, names: Names) -> str:
        if not self.on or self.spent.threat or self.spent.despair:
            return ""
        return sentence(f"{names(self.who)} turns the roll into {self.on}")

    def recap_deed(self) -> str:
        return ""

    def _spending(self, name: str) -> str:
        if self.spent.threat or self.spent.despair:
            return f"The GM spends {in_words(self.spent)} of {name}'s check"
        return f"{name} spends {in_words(self.spent)}{' on ' if self.on else ''}{self.on}"


class HitUsed(Event, frozen=True, tag="genesys.hit-used"):
    who: Who

    quiet = True

    def evolve(self, state: State) -> State:
        return with_latest(state, self.who, None)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)}'s hit has caused its critical."


class _Spend(Command, frozen=True):
    by_players = True

    who: Who

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(sheet.unspent != Unspent() for _, sheet in GAME.sheets(state))

    def unspent(self, ctx: DecisionContext) -> Unspent:
        if not can_spend(ctx.state):
            chosen = "checks.spend-later" in ctx.state.rules.get(GAME.name, {})
            way = "rules set genesys.checks.spend-later yes" if chosen else "rules upgrade"
            raise Refusal(
                "genesys.no-spending",
                "This campaign does not keep a check's symbols. To keep them from the next check "
                f"on: {way}",
            )
        return GAME.sheet(ctx.state, self.who).unspent

    def check_enough(self, ctx: DecisionContext, cost: Unspent, hint: str = "") -> None:
        unspent = self.unspent(ctx)
        if less(cost, unspent) != Unspent():
            ctx.refuse(
                "genesys.too-few-symbols",
                f"That takes {in_words(cost)}, and {ctx.state.character(self.who).name}'s latest "
                f"check has {in_words(unspent) or 'nothing'} left.{hint}",
            )

    def pay(self, ctx: DecisionContext, cost: Unspent, on: str = "") -> Iterator[Event]:
        yield SymbolsSpent(self.who, cost, less(self.unspent(ctx), cost), on)
        yield from take_back_strain(ctx, self.who)


class SpendOnCritical(_Spend, frozen=True, tag="genesys.spend-crit"):
    """Make a hit that wounded a critical, for the weapon's rating in advantages.

    `times` pays more than once, for +10 each time after the first. With `triumph`, Triumphs pay
    before advantages do. `roll` is a real d100, and `name` goes on the target's sheet.
    """

    usage = "spend WHO crit"
    example = 'spend rook crit roll=35 name="Cracked rib"'

    times: int = 1
    triumph: bool = False
    roll: int | None = None
    name: NewName = ""

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.times, "The number of times")
        unspent, hit = self.unspent(ctx), GAME.table(ctx.state).latest.get(self.who)
        if not isinstance(hit, Wounding):
            name = ctx.state.character(self.who).name
            raise Refusal(
                "genesys.no-wounding-hit",
                f"A hit that wounds can cause one critical, and {name}'s latest check has none "
                "to give. To pay more for the same one, use times=.",
            )
        weapon, gear = weapon_of(ctx.state, self.who, hit.weapon)
        triumphs = min(self.times, max(1, unspent.triumph)) if self.triumph else 0
        if self.times > triumphs and not gear.crit:
            raise Refusal(
                "genesys.no-rating",
                f"{weapon} has no critical rating, so only a Triumph can pay. To give it one: "
                f"set WHO gear.{slug(weapon)}.crit=N",
            )
        cost = Unspent(gear.crit * (self.times - triumphs), triumphs)
        hint = " To pay with a Triumph, add triumph." if unspent.triumph and not triumphs else ""
        self.check_enough(ctx, cost, hint)
        rules = GAME.rules(ctx.state)
        if self.times > 1 and GAME.sheet(ctx.state, hit.target).falls_to_criticals(rules):
            ctx.warn("A critical fells one minion, however many times it is paid for.")
        bonus = critical_bonus(gear) + rules.criticals.per_extra * (self.times - 1)
        yield from self.pay(ctx, cost, "a critical")
        yield HitUsed(self.who)
        yield from suffer_critical(ctx, hit.target, self.roll, bonus, self.name, extra=True)


class SpendOnWounds(_Spend, frozen=True, tag="genesys.spend-heal"):
    """After Medicine, heal a wound for every two advantages. They then heal no strain."""

    usage = "spend WHO heal ADVANTAGES"
    example = "spend wren heal 2"

    advantages: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        self.unspent(ctx)
        it, rules = GAME.table(ctx.state).latest.get(self.who), GAME.rules(ctx.state).medicine
        price = rules.advantages_per_wound
        at_least(price, self.advantages, "The number of advantages")
        if not isinstance(it, Treatment):
            name = ctx.state.character(self.who).name
            raise Refusal("genesys.no-patient", f"{name}'s latest check treated no patient.")
        if not rules.advantages_heal:
            ctx.refuse(
                "genesys.medicine-advantages",
                "Advantages do not heal wounds at this table.",
                setting="genesys.medicine.advantages-heal",
            )
        if not (it.passed or rules.on_failure):
            ctx.refuse(
                "genesys.medicine-failed",
                "Advantages heal wounds only on a pass at this table.",
                setting="genesys.medicine.on-failure",
            )
        self.check_enough(ctx, Unspent(self.advantages))
        wounds = GAME.sheet(ctx.state, it.patient).wounds
        if not (bought := min(wounds, self.advantages // price)):
            name = ctx.state.character(it.patient).name
            raise Refusal("genesys.no-harm", f"{name} has no wounds to heal.")
        if bought * price < self.advantages:
            ctx.warn(
                f"A wound takes {counted(price, 'advantage')} and "
                f"{counted(wounds, 'wound')} remained, so {bought * price} were spent."
            )
        yield from self.pay(ctx, Unspent(bought * price), "healing")
        yield from mend(ctx, it.patient, wounds=bought)


class SpendOnStrain(_Spend, frozen=True, tag="genesys.spend-strain"):
    """Recover one strain for each advantage."""

    usage = "spend WHO strain ADVANTAGES"
    example = "spend rook strain 1"

    advantages: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.advantages, "The number of advantages")
        self.check_enough(ctx, Unspent(self.advantages))
        name, strain = ctx.state.character(self.who).name, GAME.sheet(ctx.state, self.who).strain
        if not strain:
            raise Refusal("genesys.no-harm", f"{name} has no strain to recover.")
        if strain < self.advantages:
            ctx.warn(f"{name} had only {strain} strain, so the other advantages are not spent.")
        spent = min(strain, self.advantages)
        yield from self.pay(ctx, Unspent(spent), "recovering strain")
        yield from mend(ctx, self.who, strain=spent)


def _cost(text: str) -> Unspent:
    problem = (
        f'"{text[:80]}" cannot be spent. Write crit, heal N, strain N, or symbols as in 2a+1tr: '
        "a advantage, tr Triumph, th threat, d Despair."
    )
    try:
        symbols = dice.read_symbols(text)
    except BadInput:
        raise BadInput(problem) from None
    cost = Unspent(symbols.advantage, symbols.triumph, symbols.threat, symbols.despair)
    if cost == Unspent() or sum(astuple(cost)) < sum(astuple(symbols)):
        raise BadInput(problem)
    return cost


def _symbols(text: str) -> str:
    _cost(text)
    return dice.written(dice.read_symbols(text))


class SpendSymbols(_Spend, frozen=True, tag="genesys.spend"):
    """Spend symbols of a character's latest check, and say after `--` what happened.

    They are advantage (a), Triumph (tr), threat (th) and Despair (d). The last two are the GM's.
    """

    usage = "spend WHO SYMBOLS"
    example = "spend rook 1a -- The lamp goes over."

    symbols: Annotated[str, ParsedText(_symbols)]

    def actors(self, state: State) -> list[int | None]:
        cost = _cost(self.symbols)
        return [None if cost.threat or cost.despair else self.who]

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        self.check_enough(ctx, _cost(self.symbols))
        yield from self.pay(ctx, _cost(self.symbols))
