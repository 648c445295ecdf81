"""`buy`: skills and talents for XP, which is the meter `xp`."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from ...common.meters import meter_adjusted
from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_types import NewName, Who
from ...core.names import counted, slug, suggestion
from ...core.state import Names, State
from .skills import Skill, check_known, titled
from .state import GAME, TOP_TIER, Sheet, Talent

_XP = "xp"


class SkillBought(Event, frozen=True, tag="genesys.skill-bought"):
    who: Who
    skill: str
    rank: int
    cost: int

    highlight = True

    def evolve(self, state: State) -> State:
        skills = {**GAME.sheet(state, self.who).skills, self.skill: self.rank}
        return GAME.with_sheet(state, self.who, skills=skills)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} buys {titled(self.skill)} {self.rank} for {self.cost} XP."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} trains {titled(self.skill)} to rank {self.rank}."

    def growth(self, names: Names) -> str:
        return f"{titled(self.skill)} {self.rank}"


class TalentBought(Event, frozen=True, tag="genesys.talent-bought"):
    who: Who
    talent: Talent  # as it is now
    cost: int

    highlight = True

    def evolve(self, state: State) -> State:
        talents = by_name(GAME.sheet(state, self.who)) | {slug(self.talent.name): self.talent}
        return GAME.with_sheet(state, self.who, talents=tuple(talents.values()))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} buys {self.talent} for {self.cost} XP."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} learns {self.talent}."

    def growth(self, names: Names) -> str:
        return str(self.talent)


def by_name(sheet: Sheet) -> dict[str, Talent]:
    return {slug(each.name): each for each in sheet.talents}


def _pay(ctx: DecisionContext, who: int, cost: int, what: str) -> list[Event]:
    buyer = ctx.state.character(who)
    meter = buyer.meters.get(_XP)
    if cost > (meter.value if meter else 0):
        ctx.refuse(
            "genesys.too-little-xp",
            f"{what} costs {cost} XP, and {buyer.name} has {meter.value if meter else 'none'}. "
            f"To award some: earn {slug(buyer.name)} xp N",
        )
    return [meter_adjusted(who, meter, meter.clamped(meter.value - cost))] if meter else []


class BuySkill(Command, frozen=True, tag="genesys.buy-skill"):
    """Buy the next rank of a skill: 5 XP times that rank, and 5 more outside the career."""

    usage = "buy WHO skill SKILL"
    example = "buy rook skill melee"
    by_players = True

    who: Who
    skill: Skill

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        sheet, rules = GAME.sheet(ctx.state, self.who), GAME.rules(ctx.state)
        check_known(self.skill, rules)
        name, rank = ctx.state.character(self.who).name, sheet.skills.get(self.skill, 0) + 1
        if rank > rules.xp.highest_rank:
            ctx.refuse(
                "genesys.highest-rank",
                f"XP buys ranks up to {rules.xp.highest_rank}, and {name} has "
                f"{titled(self.skill)} {rank - 1}.",
                setting="genesys.xp.highest-rank",
            )
        cost = rules.xp.per_rank * rank
        cost += 0 if self.skill in sheet.career_skills else rules.xp.outside_career
        if not sheet.career_skills:
            ctx.warn(f"{name}'s sheet has no career-skills, so every skill is outside the career.")
        payment = _pay(ctx, self.who, cost, f"{titled(self.skill)} {rank}")
        yield SkillBought(self.who, self.skill, rank, cost)
        yield from payment


class BuyTalent(Command, frozen=True, tag="genesys.buy-talent"):
    """Buy a talent for 5 XP times its `tier`, or for a `cost` from a Star Wars tree.

    A `ranked` one can be bought again, a tier higher each time. A character needs more talents in
    the tier below than in the one that they buy from.
    """

    usage = "buy WHO talent NAME"
    example = "buy wren talent Grit tier=1 ranked"
    by_players = True

    who: Who
    name: NewName
    tier: int | None = None
    ranked: bool = False
    cost: int | None = None

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        sheet = GAME.sheet(ctx.state, self.who)
        talent = self._next(ctx, sheet)
        if self.cost is None:
            self._check_pyramid(ctx, sheet, talent)
            cost = GAME.rules(ctx.state).xp.per_tier * talent.tiers[-1]
        else:
            at_least(0, cost := self.cost, "The cost")
        payment = _pay(ctx, self.who, cost, str(talent))
        yield TalentBought(self.who, talent, cost)
        yield from payment

    def _next(self, ctx: DecisionContext, sheet: Sheet) -> Talent:
        """The talent as it will be."""
        had = by_name(sheet).get(slug(self.name))
        tier = self.tier or (had.tier if had else 0)
        if "," in self.name:
            raise BadInput("Buy one talent at a time, with no comma in its name.")
        if self.tier is not None and not 1 <= self.tier <= TOP_TIER:
            raise Refusal("core.out-of-range", f"Tiers run from 1 to {TOP_TIER}, not {self.tier}.")
        if (self.tier and self.cost is not None) or (not tier and self.cost is None):
            raise BadInput("Give either the talent's tier=N or its cost=N.")
        if had is None:
            if hint := suggestion(self.name, (each.name for each in sheet.talents)):
                ctx.warn(f"{self.name} is a new talent on this sheet.{hint}")
            return Talent(self.name, int(self.ranked), tier)
        if had.tier and tier != had.tier:
            raise Refusal(
                "genesys.talent-tier",
                f"{had.name} is a tier {had.tier} talent on this sheet. Leave out tier=, since "
                "the ledger raises it for each rank.",
            )
        if not (had.rank or self.ranked):
            ctx.refuse(
                "genesys.has-talent",
                f"{ctx.state.character(self.who).name} already has {had.name}. "
                "If it can be bought again, add ranked.",
            )
        return replace(had, rank=max(1, had.rank) + 1, tier=tier)

    def _check_pyramid(self, ctx: DecisionContext, sheet: Sheet, talent: Talent) -> None:
        after = (by_name(sheet) | {slug(talent.name): talent}).values()
        counts, tier = Counter(tier for each in after for tier in each.tiers), talent.tiers[-1]
        if tier > 1 and counts[tier - 1] <= counts[tier]:
            untiered = " Talents with no tier on the sheet do not count."
            ctx.refuse(
                "genesys.talent-pyramid",
                f"{talent} is in tier {tier}, so {ctx.state.character(self.who).name} needs "
                f"{counted(counts[tier] + 1, 'talent')} in tier {tier - 1}, and has "
                f"{counts[tier - 1]}.{'' if all(each.tier for each in after) else untiered}",
            )
