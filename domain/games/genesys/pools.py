"""Building a check's pool from the sheet, with a reason for every die, and rolling it out."""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

from msgspec.structs import replace

from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_types import OwnItem, ParsedText, Who
from ...core.names import counted
from ...core.state import State
from . import dice
from .check_events import (
    UPGRADED,
    CheckRolled,
    CheckWashed,
    PoolBuilt,
    ShareHidden,
    Source,
)
from .dice import MOST_DICE, Symbols, spelled
from .skills import among, characteristic_for, dice_for, titled
from .state import GAME, Check, Gear, in_use
from .unspent import keep_symbols

# Fair dice never come near this. It keeps a stuck roller from washing for ever.
_MOST_WASHES = 50


class Share(NamedTuple):
    """What a helper, an opponent or a weapon brings to a pool."""

    owner: int | None  # the other character whose sheet it comes from
    sources: Sequence[Source] = ()
    upgrades: int = 0  # of the difficulty
    label: str = "the opposition"  # all that players are told, if that sheet is hidden


def is_unseen(state: State, who: int) -> bool:
    """Whether this is the players' state, and it lacks a veiled character's sheet."""
    character = state.character(who)
    return character.veiled and not character.game


def rated(state: State, who: int, skill: str) -> tuple[str, int, int]:
    """The characteristic that a character uses for a skill, its rating, and their rank."""
    sheet = GAME.sheet(state, who)
    used = characteristic_for(sheet, skill, GAME.rules(state))
    return titled(used), sheet.characteristics[used], sheet.rank(skill)


def outcome(pools: Sequence[str], shown: Symbols, automatic: int = 0) -> Check:
    """A check from each pool that was rolled, and what the last of them showed."""
    net = shown.net_success, shown.net_advantage + automatic
    rest = shown.triumph, shown.despair, shown.light, shown.dark
    return Check(pools[-1], len(pools) - 1, *net, *rest)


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
    force: int = 0
    assist: Who | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        # The table wants to hear what happened first, and how the pool was made last.
        workings: list[Event] = []
        for event in self.resolve(ctx):
            if isinstance(event, PoolBuilt | ShareHidden | CheckWashed):
                workings.append(event)
            else:
                yield event
        yield from workings

    def resolve(self, ctx: DecisionContext) -> Iterator[Event]:
        """The command's own judgement, which calls `roll`."""
        raise NotImplementedError

    def roll(
        self,
        ctx: DecisionContext,
        who: int,
        skill: str,
        difficulty: int,
        weapon: int | None = None,
        others: Sequence[Share] = (),
    ) -> Rolled:
        state, rules = ctx.state, GAME.rules(ctx.state)
        character, sheet = state.character(who), GAME.sheet(state, who)
        used = {item: character.item(item) for item in (weapon, self.with_) if item is not None}
        gear = {item: sheet.gear.get(item, Gear()) for item in used}
        counts = (difficulty, self.boost, self.setback, self.upgrade, self.upgrade_difficulty)
        at_least(0, min(*counts, self.force), "A number of dice or of upgrades")
        check_size(max(*counts, self.force))
        shares = list(self._own_dice(state, who, skill))
        if difficulty and not self.sets_difficulty:
            shares.append(Share(None, [Source(f"difficulty {difficulty}", "p" * difficulty)]))
        shares += [*others, Share(None, self._extras(ctx, who, skill, in_use(character) | gear))]
        sources, hidden = _as_told(state, shares)
        upgrades = self.upgrade_difficulty + sum(share.upgrades for share in shares)
        pool = dice.upgraded("".join(source.dice for source in sources), self.upgrade, upgrades)
        check_size(len(pool))
        automatic = 0
        for item, each in gear.items():
            if each.superior and each.skill and rules.superior.advantages:
                automatic += rules.superior.advantages
                added = counted(rules.superior.advantages, "advantage")
                sources.append(Source(f"{added} for Superior {used[item].name}"))
        unseen = [it.owner for it in shares if it.owner is not None and is_unseen(state, it.owner)]
        if unseen and not self.result:
            GAME.sheet(state, unseen[0])  # refuses: only the GM's state can roll this pool
        pools, shown = self._attempts(ctx, pool, automatic, whole=not unseen)
        check = outcome(pools, shown, automatic)
        events = [CheckRolled(who, skill, check), *keep_symbols(state, who, check)]
        events += [PoolBuilt(who, pool, tuple(sources)), *hidden]
        return Rolled(check, events + [CheckWashed(who, each) for each in pools[1:]])

    def _own_dice(self, state: State, who: int, skill: str) -> Iterator[Share]:
        """The dice for the skill, with any help."""
        if self.assist == who:
            raise BadInput(f"{state.character(who).name} cannot assist their own check.")
        if self.pool:
            if self.assist is not None:
                raise BadInput("pool= has all of the dice, so leave out assist=.")
            yield Share(None, [Source("the pool as typed", self.pool)])
            return
        used, rating, rank = rated(state, who, skill)
        own = Source(f"{used} {rating} and {titled(skill)} {rank}", dice_for(rating, rank))
        if self.assist is None or is_unseen(state, self.assist):
            yield from (Share(None, [own]), Share(self.assist))
            return
        their_used, their_rating, their_rank = rated(state, self.assist, skill)
        if their_rating <= rating and their_rank <= rank:
            yield from (Share(None, [own]), Share(self.assist, [Source("help", "b")], label="help"))
            return
        first = f"{used} {rating}"
        if their_rating > rating:
            first = f"the helper's {their_used} {their_rating}"
        whose = "the helper's " if their_rank > rank else ""
        reason = f"{first} and {whose}{titled(skill)} {max(rank, their_rank)}"
        best = dice_for(max(rating, their_rating), max(rank, their_rank))
        yield Share(self.assist, [Source(reason, best)], label=f"{titled(skill)} with help")

    def _extras(
        self, ctx: DecisionContext, who: int, skill: str, gear: dict[int, Gear]
    ) -> list[Source]:
        character, rules = ctx.state.character(who), GAME.rules(ctx.state)
        noisy = rules.clangy.enabled and among(skill, rules.clangy.skills)
        clangy = {item: each.clangy for item, each in gear.items() if noisy and each.clangy}
        check_size(sum(clangy.values()))
        if self.pool:
            if sum(clangy.values()) > self.pool.count("k") + self.setback:
                ctx.warn(f"Clangy gear calls for {sum(clangy.values())} setback in that pool.")
            clangy = {}
        sources = [Source(f"Clangy {character.items[n].name}", "k" * clangy[n]) for n in clangy]
        if self.boost or self.setback:
            sources.append(Source("circumstances", "b" * self.boost + "k" * self.setback))
        if self.force:
            sources.append(Source("the Force", "w" * self.force))
        for side, times in (("ability", self.upgrade), ("difficulty", self.upgrade_difficulty)):
            if times:
                sources.append(Source(counted(times, f"{side} upgrade")))
        return sources

    @property
    def sets_difficulty(self) -> bool:
        """Whether the typed pool has its own difficulty or challenge dice."""
        return not dice.is_simple(self.pool)

    def _attempts(
        self, ctx: DecisionContext, pool: str, automatic: int, *, whole: bool
    ) -> tuple[list[str], Symbols]:
        """Each pool that was rolled, and what the last showed. Players may not know it `whole`."""
        if not self.result:
            return roll_out(ctx, "check", pool, automatic)
        pools: list[str] = []
        while True:
            ctx.dice.note_typed(_purpose("check", pools), typed := self.result[len(pools)])
            shown = dice.read_symbols(typed)
            if whole and not dice.could_show(pool, shown):
                ctx.warn(f"{spelled(pool)} cannot show {typed}. It is recorded as typed.")
            pools.append(pool)
            washed = _washes(ctx.state, pools, shown, automatic)
            pool = dice.upgraded(pool)
            if not self._goes_on(ctx, len(pools), spelled(pool) if whole else "again", washed):
                return pools, shown

    def _goes_on(self, ctx: DecisionContext, done: int, next_pool: str, washed: bool) -> bool:
        """Whether another typed attempt follows. Refuses a list that breaks the wash rule."""
        more = done < len(self.result)
        if washed and not more:
            ctx.refuse(
                "genesys.wash",
                f"That is a wash: upgrade both sides and roll {next_pool}. "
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


def _as_told(state: State, shares: Sequence[Share]) -> tuple[list[Source], list[Event]]:
    """The sources as players may read them, and events that tell the GM the rest."""
    sources: list[Source] = []
    hidden: list[Event] = []
    for share in shares:
        owner = None if share.owner is None else state.character(share.owner)
        if owner and (owner.secret or owner.veiled) and share.sources:
            if added := "".join(each.dice for each in share.sources):
                sources.append(Source(share.label, added))
            if share.upgrades:
                sources.append(Source(f"{share.label} {UPGRADED}"))
            hidden.append(ShareHidden(owner.id, tuple(share.sources)))
        else:
            sources += share.sources
    return sources, hidden


def roll_out(
    ctx: DecisionContext, purpose: str, pool: str, automatic: int = 0
) -> tuple[list[str], Symbols]:
    """Roll until a result stands. Gives each pool that was rolled, and what the last showed."""
    pools: list[str] = []
    while True:
        shown = dice.roll(ctx.dice, _purpose(purpose, pools), pool)
        pools.append(pool)
        if not _washes(ctx.state, pools, shown, automatic):
            return pools, shown
        pool = dice.upgraded(pool)


def _purpose(first: str, washed: Sequence[str]) -> str:
    return f"{first} after wash {len(washed)}" if washed else first


def _washes(state: State, pools: Sequence[str], shown: Symbols, automatic: int) -> bool:
    rules = GAME.rules(state).washes
    if len(pools) > _MOST_WASHES or (rules.exempt_simple and dice.is_simple(pools[0])):
        return False
    if not rules.dice_only:
        shown = replace(shown, advantage=shown.advantage + automatic)
    stands = rules.triumph_stands and (shown.triumph or shown.despair)
    cancelled = not (shown.net_success or shown.net_advantage or stands)
    return rules.reroll and dice.can_wash(pools[-1]) and cancelled


def check_size(count: int) -> None:
    if count > MOST_DICE:
        raise Refusal("genesys.pool-size", f"That is too many dice: {MOST_DICE} at most in a pool.")
