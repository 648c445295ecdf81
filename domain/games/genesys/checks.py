"""Skill checks, their difficulty, and what a check costs in initiative order."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Annotated, Literal

from ...core.commands import DecisionContext
from ...core.errors import BadInput
from ...core.events import Event
from ...core.field_types import Number, OneOf, Scope, Who
from ...core.names import listed
from ...core.verbs import subjects_in
from .check_events import Source
from .dice import opposing
from .harm import warn_if_down
from .pools import Rolling, Share, is_unseen, rated
from .skills import Skill, among, dice_for, titled
from .state import GAME, Check
from .turns import ActionSpent, Payment, check_action, check_maneuver, pay_for, take_open_slot

_DIFFICULTIES = ("simple", "easy", "average", "hard", "daunting", "formidable")


class _Difficulty(Number):
    def parse(self, text: str, scope: Scope) -> int:
        if text.strip().isalpha():
            return _DIFFICULTIES.index(OneOf("difficulty", _DIFFICULTIES).parse(text, scope))
        return super().parse(text, scope)

    def choices(self, scope: Scope) -> list[str]:
        return list(_DIFFICULTIES)


class Acting(Rolling, frozen=True, kw_only=True):
    """A check that a character chooses to make, and that so takes part of their turn."""

    difficulty: Annotated[int, _Difficulty()] | None = None
    as_: Literal["action", "maneuver", "incidental"] = "action"
    vs: Who | None = None
    vs_skill: Skill = ""

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if self.as_ != "incidental":
            yield from take_open_slot(ctx, subjects_in(self)[0])
        yield from super().decide(ctx)

    def act(
        self,
        ctx: DecisionContext,
        who: int,
        skill: str,
        usual: int | None = None,
        weapon: int | None = None,
        pay: Payment = "strain",
        others: Sequence[Share] = (),
    ) -> tuple[Check, Iterator[Event]]:
        """Roll at the typed difficulty, or else the `usual` one. The events include its cost."""
        GAME.sheet(ctx.state, who)
        opposed = self._opposition(ctx, who)
        difficulty = 0 if opposed else self._difficulty(ctx, usual)
        warn_if_down(ctx, who)
        cost: Iterator[Event] = iter(())
        if self.as_ == "maneuver":
            _check_mental(ctx, skill)
            cost = pay_for(ctx, check_maneuver(ctx, who, pay))
        elif self.as_ == "action" and check_action(ctx, who):
            cost = iter([ActionSpent(who)])
        check, events = self.roll(ctx, who, skill, difficulty, weapon, [*opposed, *others])
        return check, chain(events, cost)

    def _opposition(self, ctx: DecisionContext, who: int) -> list[Share]:
        if self.vs is None and not self.vs_skill:
            return []
        if self.vs is None or not self.vs_skill:
            raise BadInput("An opposed check needs both vs=WHO and vs-skill=SKILL.")
        if self.vs == who:
            raise BadInput(f"{ctx.state.character(who).name} cannot oppose their own check.")
        if self.difficulty is not None or self.sets_difficulty:
            raise BadInput("The opponent's dice are the difficulty, so give no other with vs=.")
        if is_unseen(ctx.state, self.vs):
            return [Share(self.vs)]
        used, rating, rank = rated(ctx.state, self.vs, self.vs_skill)
        reason = f"the opponent's {used} {rating} and {titled(self.vs_skill)} {rank}"
        return [Share(self.vs, [Source(reason, opposing(dice_for(rating, rank)))])]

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
    sheet's dice. `difficulty` is a number or a word, from simple to formidable; `vs` and
    `vs-skill` take it from an opponent. `assist` names a helper. In initiative order,
    `as=maneuver` makes a mental check cost a maneuver.
    """

    usage = "check WHO SKILL"
    example = "check rook stealth difficulty=2 result=2s+1f+1th"

    who: Who
    skill: Skill
    pay: Payment = "strain"

    def resolve(self, ctx: DecisionContext) -> Iterator[Event]:
        return self.act(ctx, self.who, self.skill, pay=self.pay)[1]
