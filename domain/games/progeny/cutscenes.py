"""Cutscenes: one roll in an intermission, paid for in segments. Healing and bonds are here too."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from ...core.commands import Command, DecisionContext
from ...core.events import Event, Tally
from ...core.field_types import Who
from ...core.names import counted, sentence
from ...core.state import Names, State
from .favor import change_favor, favor_with
from .intermissions import SegmentsSpent, in_intermission, share_segments
from .prerequisites import Boon
from .rules import OUTCOMES, Outcome, Rules, title
from .state import GAME, Source
from .talents import reward_talent
from .terms import ACTION, CUTSCENE, God, WhichAction
from .tokens import gain_token
from .wounds import heal

# Each standard cutscene's name, and what a character does in it.
_FARES = {
    "crit-fail": " with no success at all",
    "fail": " with little success",
    "success": "",
    "crit": " with great success",
}
# Each one's title, and what a character does in the log and in a recap.
_STANDARD = {
    "heal": ("Heal Wounds", "heals", "rests"),
    "repair": ("Repair Equipment", "repairs equipment", "sees to repairs"),
    "weapon": ("Gain New Weapon", "seeks a weapon", "seeks a weapon"),
    "armor": ("Gain New Armor", "seeks armor", "seeks armor"),
    "handling": ("Add Weapon Handling", "reworks a weapon", "reworks a weapon"),
    "bond": ("Deepen Divine Bond", "deepens a divine bond", "deepens a divine bond"),
}


def cutscene_title(rules: Rules, key: str) -> str:
    return _STANDARD[key][0] if key in _STANDARD else title(rules.custom_cutscenes, key)


class CutscenePlayed(Event, frozen=True, tag="progeny.cutscene-played"):
    who: Who
    cutscene: str
    outcome: Outcome
    action: str = ""
    result: str = ""  # of a custom cutscene

    outward = True
    recap_as = "notable"

    def narrate(self, names: Names) -> str:
        if self.cutscene in _STANDARD:
            deed = f"{_STANDARD[self.cutscene][1]} in a cutscene"
        else:
            deed = f"plays the cutscene {CUTSCENE.title(names, self.cutscene)}"
        action = f"{ACTION.title(names, self.action)}, " if self.action else ""
        told = f"{names(self.who)} {deed} ({action}{OUTCOMES[self.outcome]})"
        return sentence(f"{told}: {self.result}" if self.result else told)

    def recap(self, names: Names) -> str:
        if self.cutscene in _STANDARD:
            return f"{names(self.who)} {_STANDARD[self.cutscene][2]}{_FARES[self.outcome]}."
        told = f"{names(self.who)} spends time on “{CUTSCENE.title(names, self.cutscene)}”"
        return sentence(f"{told}: {self.result}" if self.result else told + _FARES[self.outcome])

    def tally(self) -> Iterable[Tally]:
        return [Tally("Outcomes", self.who, OUTCOMES[self.outcome])]


class _WithAction(Command, frozen=True, kw_only=True):
    action: WhichAction = ""


class Cutscene(_WithAction, frozen=True):
    by_players = True
    standard: ClassVar[str] = ""

    who: Who
    outcome: Outcome

    @classmethod
    def offered(cls, state: State) -> bool:
        if not in_intermission(state):
            return False
        rules = GAME.rules(state)
        keys = [cls.standard] if cls.standard else rules.custom_cutscenes
        most = max((sheet.segments or 0 for _, sheet in GAME.sheets(state)), default=0)
        return any(rules.costs()[key] <= most for key in keys)

    def played(self, ctx: DecisionContext) -> Event:
        return CutscenePlayed(self.who, self.standard, self.outcome, self.action)

    def price(self, rules: Rules) -> tuple[str, int]:
        """What the segments are spent on, and how many."""
        return cutscene_title(rules, self.standard), rules.costs()[self.standard]

    def reward(self, ctx: DecisionContext, rules: Rules) -> Iterable[Event]:
        """What the outcome gives."""
        return ()

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        ACTION.check(ctx.state, self.action)
        rules, played = GAME.rules(ctx.state), self.played(ctx)
        segments = GAME.sheet(ctx.state, self.who).segments or 0
        on, cost = self.price(rules)
        self._check_time(ctx, on, cost, segments)
        yield played
        yield from self.reward(ctx, rules)
        if spent := min(segments, cost):
            yield SegmentsSpent(self.who, on, spent, segments - spent)
            yield from share_segments(ctx, self.who)
        if self.outcome == "crit-fail":
            yield gain_token(ctx)

    def _check_time(self, ctx: DecisionContext, on: str, cost: int, segments: int) -> None:
        rules, character = GAME.rules(ctx.state), ctx.state.character(self.who)
        if not in_intermission(ctx.state):
            ctx.refuse(
                "progeny.intermission-only",
                "A cutscene happens in an intermission, and none is open. "
                "To begin one: intermission start LINES",
            )
        elif character.npc:
            ctx.refuse(
                "progeny.npc-cutscene",
                f"Segments belong to players, and {character.name} is an NPC.",
                ours=True,
            )
        elif cost > segments:
            affordable = ", ".join(key for key, each in rules.costs().items() if each <= segments)
            ctx.refuse(
                "progeny.segments",
                f"{character.name} has {counted(segments or 'no', 'segment')} left; "
                f"{on} costs {cost}."
                + (f" {character.name} can afford: {affordable}." if affordable else ""),
            )

    def teach(
        self, ctx: DecisionContext, talent: str, source: Source, favor: int = 0
    ) -> Iterator[Event]:
        """The talent that comes with a critical success."""
        if self.outcome == "crit":
            yield from reward_talent(ctx, self.who, talent, source, favor)
        elif talent:
            ctx.warn(f"Only a critical success teaches a talent, so {talent} is not learned.")


class HealWounds(Cutscene, frozen=True, tag="progeny.cutscene-heal"):
    """Heal Wounds, for 2 segments: 1 on a failure, 2 on a success, 4 on a critical success."""

    usage = "cutscene WHO heal OUTCOME"
    example = "cutscene mara heal success action=cultivate"
    standard = "heal"

    def reward(self, ctx: DecisionContext, rules: Rules) -> Iterator[Event]:
        amount = rules.cutscenes.heal.at(self.outcome)
        if amount and (healed := heal(ctx, self.who, amount)).amount:
            yield healed


class DeepenBond(Cutscene, frozen=True, tag="progeny.cutscene-bond"):
    """Deepen Divine Bond, for 4 segments: 1, 2 or 4 favor, and a boon on a critical success.

    `talent` names the boon. Left unnamed, it is owed. Unless it is defined, give its `favor`.
    """

    usage = "cutscene WHO bond OUTCOME"
    example = "cutscene izzo bond crit god=apollo talent=Sunfire favor=4"
    standard = "bond"

    god: God
    talent: Boon = ""
    favor: int = 0

    def reward(self, ctx: DecisionContext, rules: Rules) -> Iterator[Event]:
        if amount := rules.cutscenes.bond.at(self.outcome):
            yield change_favor(ctx, self.who, self.god, amount)
        god = favor_with(GAME.sheet(ctx.state, self.who), self.god).god
        yield from self.teach(ctx, self.talent, Source(god=god), self.favor)
