"""Building a check's pool from the sheet, with a reason for every die, and rolling it out."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from msgspec.structs import replace

from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import Refusal
from ...core.events import Event, Tally
from ...core.field_types import OwnItem, ParsedText, Who
from ...core.names import counted, listed
from ...core.records import Record
from ...core.state import Names, State
from . import dice
from .dice import MOST_DICE, Symbols, spelled
from .skills import among, characteristic_for, skill_dice, titled
from .state import GAME, Check, Gear, in_use

# Fair dice never come near this. It keeps a stuck roller from washing for ever.
_MOST_WASHES = 50


class Source(Record, frozen=True):
    """Why dice are in a pool. An upgrade or an automatic symbol has a reason and no dice."""

    reason: str
    dice: str = ""


class CheckRolled(Event, frozen=True, tag="genesys.check-rolled"):
    who: Who
    skill: str
    check: Check

    def evolve(self, state: State) -> State:
        return GAME.with_table(state, check=self.check)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} {self._result()}"

    def deed_template(self) -> str:
        return "{who} " + self._result().replace("{", "{{").replace("}", "}}")

    def _result(self) -> str:
        check = self.check
        symbols = (
            (check.success, "success", "successes"),
            (-check.success, "failure", ""),
            (check.advantage, "advantage", ""),
            (-check.advantage, "threat", ""),
            (check.triumph, "Triumph", ""),
            (check.despair, "Despair", ""),
        )
        shown = [counted(*each) for each in symbols if each[0] > 0]
        net = listed(shown + dice.pips(check.light, check.dark)) or "nothing left over"
        verb = "passes" if check.passed else "fails"
        return f"{verb} the {titled(self.skill)} check: {net}."

    def tally(self) -> Iterator[Tally]:
        check = self.check
        yield Tally("Outcomes", self.who, "success" if check.passed else "fail")
        extras = {"Triumphs": check.triumph, "Despairs": check.despair, "washes": check.washes}
        yield from (Tally("Dice", self.who, label, n) for label, n in extras.items() if n)


class PoolBuilt(Event, frozen=True, tag="genesys.pool-built"):
    who: Who
    pool: str
    sources: tuple[Source, ...]

    aside = True

    def narrate(self, names: Names) -> str:
        why = (f"{s.dice} for {s.reason}" if s.dice else s.reason for s in self.sources)
        return f"Pool {spelled(self.pool)}: {'; '.join(why)}."


class CheckWashed(Event, frozen=True, tag="genesys.check-washed"):
    who: Who
    pool: str  # rolled next

    def narrate(self, names: Names) -> str:
        return f"A wash, so both sides were upgraded to {spelled(self.pool)}."


class Rolled(NamedTuple):
    check: Check
    events: list[Event]


Attempt = Annotated[str, ParsedText(lambda text: dice.written(dice.read_symbols(text)))]


class Rolling(Command, frozen=True, kw_only=True):
    """A command that makes a check. It must refuse before it rolls, or refusals would reroll."""

    by_players = True

    boost: int = 0
    setback: int = 0
    upgrade: int = 0
    upgrade_difficulty: int = 0
    pool: Annotated[str, ParsedText(dice.read_pool)] = ""
    with_: OwnItem | None = None
    result: tuple[Attempt, ...] = ()

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        # The table wants to hear what happened first, and how the pool was made last.
        workings: list[Event] = []
        for event in self.resolve(ctx):
            if isinstance(event, PoolBuilt | CheckWashed):
                workings.append(event)
            else:
                yield event
        yield from workings

    def resolve(self, ctx: DecisionContext) -> Iterator[Event]:
        """The command's own judgement, which calls `roll`."""
        raise NotImplementedError

    def roll(
        self, ctx: DecisionContext, who: int, skill: str, difficulty: int, weapon: int | None = None
    ) -> Rolled:
        character, rules = ctx.state.character(who), GAME.rules(ctx.state)
        sheet = GAME.sheet(ctx.state, who)
        used = {item: character.item(item) for item in (weapon, self.with_) if item is not None}
        gear = {item: sheet.gear.get(item, Gear()) for item in used}
        sources = self._sources(ctx, who, skill, difficulty, in_use(character) | gear)
        pool = "".join(source.dice for source in sources)
        pool = dice.upgraded(pool, self.upgrade, self.upgrade_difficulty)
        _check_size(len(pool))
        automatic = 0
        for item, each in gear.items():
            if each.superior and each.skill and rules.superior.advantages:
                automatic += rules.superior.advantages
                added = counted(rules.superior.advantages, "advantage")
                sources.append(Source(f"{added} for Superior {used[item].name}"))
        pools, shown = self._attempts(ctx, pool, automatic)
        check = Check(
            pools[-1],
            len(pools) - 1,
            shown.net_success,
            shown.net_advantage + automatic,
            shown.triumph,
            shown.despair,
            shown.light,
            shown.dark,
        )
        events = [CheckRolled(who, skill, check), PoolBuilt(who, pool, tuple(sources))]
        return Rolled(check, events + [CheckWashed(who, each) for each in pools[1:]])

    def _sources(
        self, ctx: DecisionContext, who: int, skill: str, difficulty: int, gear: dict[int, Gear]
    ) -> list[Source]:
        character, rules = ctx.state.character(who), GAME.rules(ctx.state)
        sheet = GAME.sheet(ctx.state, who)
        noisy = rules.clangy.enabled and among(skill, rules.clangy.skills)
        clangy = {item: each.clangy for item, each in gear.items() if noisy and each.clangy}
        counts = (difficulty, self.boost, self.setback, self.upgrade, self.upgrade_difficulty)
        at_least(0, min(counts), "A number of dice or of upgrades")
        _check_size(max(*counts, sum(clangy.values())))
        if self.pool:
            sources = [Source("the pool as typed", self.pool)]
            if sum(clangy.values()) > self.pool.count("k") + self.setback:
                ctx.warn(f"Clangy gear calls for {sum(clangy.values())} setback in that pool.")
            clangy = {}
        else:
            used = characteristic_for(sheet, skill, rules)
            rank = f"{titled(skill)} {sheet.skills.get(skill, 0)}"
            reason = f"{titled(used)} {sheet.characteristics[used]} and {rank}"
            sources = [Source(reason, skill_dice(sheet, skill, rules))]
        if difficulty and not self.sets_difficulty:
            sources.append(Source(f"difficulty {difficulty}", "p" * difficulty))
        for item, rating in clangy.items():
            sources.append(Source(f"Clangy {character.items[item].name}", "k" * rating))
        if self.boost or self.setback:
            sources.append(Source("circumstances", "b" * self.boost + "k" * self.setback))
        for side, times in (("ability", self.upgrade), ("difficulty", self.upgrade_difficulty)):
            if times:
                sources.append(Source(counted(times, f"{side} upgrade")))
        return sources

    @property
    def sets_difficulty(self) -> bool:
        """Whether the typed pool has its own difficulty or challenge dice."""
        return "p" in self.pool or "r" in self.pool

    def _attempts(
        self, ctx: DecisionContext, pool: str, automatic: int
    ) -> tuple[list[str], Symbols]:
        """Each pool that was rolled, and what the last of them showed."""
        pools: list[str] = []
        while True:
            purpose = f"check after wash {len(pools)}" if pools else "check"
            if self.result:
                ctx.dice.note_typed(purpose, typed := self.result[len(pools)])
                shown = dice.read_symbols(typed)
                if not dice.could_show(pool, shown):
                    ctx.warn(f"{spelled(pool)} cannot show {typed}. It is recorded as typed.")
            else:
                shown = dice.roll(ctx.dice, purpose, pool)
            pools.append(pool)
            washed = len(pools) <= _MOST_WASHES and _washes(ctx.state, pool, shown, automatic)
            pool = dice.upgraded(pool)
            if not (self._goes_on(ctx, len(pools), pool, washed) if self.result else washed):
                return pools, shown

    def _goes_on(self, ctx: DecisionContext, done: int, next_pool: str, washed: bool) -> bool:
        """Whether another typed attempt follows. Refuses a list that breaks the wash rule."""
        more = done < len(self.result)
        if washed and not more:
            ctx.refuse(
                "genesys.wash",
                f"That is a wash: upgrade both sides and roll {spelled(next_pool)}. "
                f"Then enter the check with result={'wash,' * done}SYMBOLS.",
                setting="genesys.washes.reroll",
            )
        if more and not washed:
            ctx.refuse(
                "genesys.no-wash",
                f"Attempt {done} ({self.result[done - 1]}) stands, so nothing is rolled after it. "
                "Join the symbols of one roll with +, as in 2s+1th.",
                setting="" if GAME.rules(ctx.state).washes.reroll else "genesys.washes.reroll",
            )
        return more


def _washes(state: State, pool: str, shown: Symbols, automatic: int) -> bool:
    rules = GAME.rules(state).washes
    if not rules.dice_only:
        shown = replace(shown, advantage=shown.advantage + automatic)
    stands = rules.triumph_stands and (shown.triumph or shown.despair)
    cancelled = not (shown.net_success or shown.net_advantage or stands)
    return rules.reroll and dice.can_wash(pool) and cancelled


def _check_size(count: int) -> None:
    if count > MOST_DICE:
        raise Refusal("genesys.pool-size", f"That is too many dice: {MOST_DICE} at most in a pool.")
