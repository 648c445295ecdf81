"""Skill checks and attacks, and what a check costs in initiative order."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Literal

from ...core.commands import DecisionContext
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_types import Named, Scope, Who
from ...core.ids import ItemId
from ...core.names import listed, sentence
from ...core.state import Names, State
from .harm import take_hit, warn_if_down
from .pools import Rolling
from .skills import Skill, among, titled
from .state import GAME, Check, Gear
from .turns import ActionSpent, Payment, check_action, check_maneuver, pay_for


class AttackMade(Event, frozen=True, tag="genesys.attack-made"):
    who: Who
    weapon: ItemId
    target: Who
    hit: bool

    def deed_template(self) -> str:
        return "{who} hits {target}." if self.hit else "{who} misses {target}."

    def narrate(self, names: Names) -> str:
        verb = "hits" if self.hit else "misses"
        return sentence(f"{names(self.who)} {verb} {names(self.target)} with {names(self.weapon)}")


class Acting(Rolling, frozen=True, kw_only=True):
    """A check that a character chooses to make, and that so takes part of their turn."""

    difficulty: int | None = None
    as_: Literal["action", "maneuver", "incidental"] = "action"

    def act(
        self,
        ctx: DecisionContext,
        who: int,
        skill: str,
        usual: int | None = None,
        weapon: int | None = None,
        pay: Payment = "strain",
    ) -> tuple[Check, Iterator[Event]]:
        """Roll at the typed difficulty, or else the `usual` one. The events include its cost."""
        GAME.sheet(ctx.state, who)
        difficulty = self._difficulty(ctx, usual)
        warn_if_down(ctx, who)
        cost: Iterator[Event] = iter(())
        if self.as_ == "maneuver":
            _check_mental(ctx, skill)
            cost = pay_for(ctx, check_maneuver(ctx, who, pay))
        elif self.as_ == "action" and check_action(ctx, who):
            cost = iter([ActionSpent(who)])
        check, events = self.roll(ctx, who, skill, difficulty, weapon)
        return check, chain(events, cost)

    def _difficulty(self, ctx: DecisionContext, usual: int | None) -> int:
        if self.difficulty is None:
            if usual is None and not self.pool:
                raise BadInput("Give the difficulty, as in difficulty=2. A simple check has 0.")
            return usual or 0
        hardest = GAME.rules(ctx.state).checks.hardest
        if self.difficulty > hardest:
            ctx.refuse(
                "genesys.difficulty",
                f"Difficulty runs from 0 to {hardest}, not {self.difficulty}. "
                "For a harder check, add upgrade-difficulty=N.",
                setting="genesys.checks.hardest",
            )
        return self.difficulty


def _check_mental(ctx: DecisionContext, skill: str) -> None:
    rules = GAME.rules(ctx.state).mental
    if not rules.as_maneuver:
        ctx.refuse(
            "genesys.mental-check",
            "Every check takes the action at this table.",
            setting="genesys.mental.as-maneuver",
        )
    elif not (among(skill, rules.skills) or among(skill.partition("-")[0], rules.skills)):
        allowed = listed(map(titled, rules.skills), "or") or "none, at this table"
        ctx.refuse(
            "genesys.mental-check",
            f"Only a check of the mind alone can be a maneuver ({allowed}), so {titled(skill)} "
            "takes the action. If this one is all in the mind, the GM can waive that.",
            setting="genesys.mental.skills",
        )


class MakeCheck(Acting, frozen=True, tag="genesys.check"):
    """Make a skill check, with a pool built from the sheet.

    `result=2s+1th` gives the symbols on real dice (s, f, a, th, tr, d); without it the ledger
    rolls. `result=wash,1s` lists the attempts of a check that washed. `pool=yggpp` replaces the
    sheet's dice. In initiative order, `as=maneuver` makes a mental check cost a maneuver.
    """

    usage = "check WHO SKILL"
    example = "check rook stealth difficulty=2 result=2s+1f+1th"

    who: Who
    skill: Skill
    pay: Payment = "strain"

    def resolve(self, ctx: DecisionContext) -> Iterator[Event]:
        return self.act(ctx, self.who, self.skill, pay=self.pay)[1]


def _weapons(scope: Scope) -> dict[int, str]:
    owner = scope.state.subjects.get(scope.values.get("who", 0))
    if owner is None or owner.game != GAME.name:
        return {}
    gear = GAME.sheet(scope.state, owner.id).gear
    return {n: item.name for n, item in owner.items.items() if gear.get(n, Gear()).skill}


class Attack(Acting, frozen=True, tag="genesys.attack"):
    """Attack with a weapon. A pass deals its damage plus net successes, less the target's soak.

    It takes the options of `check`. With `stun`, the damage is strain.
    """

    usage = "attack WHO WEAPON TARGET"
    example = "attack wren bow guard difficulty=1 result=2s"

    who: Who
    weapon: Annotated[ItemId, Named("weapon", _weapons)]
    target: Who
    stun: bool = False

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(gear.skill for _, sheet in GAME.sheets(state) for gear in sheet.gear.values())

    def resolve(self, ctx: DecisionContext) -> Iterator[Event]:
        character, sheet = ctx.state.character(self.who), GAME.sheet(ctx.state, self.who)
        target = ctx.state.character(self.target)
        if target.game or not target.veiled:  # a player may attack a sheet that they cannot see
            GAME.sheet(ctx.state, self.target)
        item, gear = character.item(self.weapon), sheet.gear.get(self.weapon, Gear())
        if not gear.skill:
            raise Refusal("genesys.no-weapon", f"{item.name} is not a weapon at this point.")
        if not item.equipped:
            ctx.refuse(
                "genesys.put-away",
                f"{character.name} has put {item.name} away. Equip it to attack with it.",
            )
        check, events = self.act(ctx, self.who, gear.skill, weapon=self.weapon)
        yield AttackMade(self.who, self.weapon, self.target, check.passed)
        yield from events
        if check.passed:
            damage = sheet.damage_of(gear, GAME.rules(ctx.state)) + check.success
            yield from take_hit(ctx, self.target, damage, stun=self.stun)
