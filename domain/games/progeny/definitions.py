"""A table's own cutscenes, talents, handlings, actions and capacities, as part of its rules."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import asdict

from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_text import new_name, one_line
from ...core.field_types import NewName, ParsedText, Scope
from ...core.names import counted, listed, sentence, slug
from ...core.records import RuleValue
from ...core.rule_data import check
from ...core.ruleset import ruleset_of
from ...core.state import Names, State
from .actions import check_pairing
from .custom_cutscenes import check_cost
from .prerequisites import defined, describe, has_talent
from .rules import OUTCOMES
from .secret_results import ResultsHidden, unrolled, with_unrolled
from .spelling import warn_of_slip
from .state import GAME, Source
from .talents import like_defined
from .terms import (
    ACTION,
    CAPACITY,
    CUTSCENE,
    HANDLING,
    TALENT,
    Domain,
    God,
    Term,
    WhichAction,
    WhichCapacity,
    WhichHandling,
    proper,
)


class _Defined(Event, frozen=True):
    key: str
    name: str

    recap_as = "setup"

    def written(self, state: State, section: str, parts: dict[str, RuleValue]) -> State:
        parts = {"name": self.name, **parts}
        data = {f"{section}.{self.key}.{part}": value for part, value in parts.items()}
        return state.with_rules(GAME.name, data)


class CutsceneDefined(_Defined, frozen=True, tag="progeny.cutscene-defined"):
    cost: int
    fail: str
    success: str
    crit: str
    crit_fail: str = ""
    concealed: bool = False  # its results are empty here, and are in a `ResultsHidden`

    def evolve(self, state: State) -> State:
        hidden = unrolled(state, self.key)  # in the players' state, nothing but blanks
        kept = {outcome: hidden.get(outcome, "") for outcome in OUTCOMES if self.concealed}
        state = with_unrolled(state, self.key, kept)
        results = {
            "crit-fail": self.crit_fail,
            "fail": self.fail,
            "success": self.success,
            "crit": self.crit,
        }
        return self.written(state, "custom-cutscenes", {"cost": self.cost, **results})

    def narrate(self, names: Names) -> str:
        return f"The cutscene {self.name} is on offer, for {counted(self.cost, 'segment')}."


class TalentDefined(_Defined, frozen=True, tag="progeny.talent-defined"):
    source: Source
    favor: int = 0
    needs: tuple[str, ...] = ()
    text: str = ""

    def evolve(self, state: State) -> State:
        parts: dict[str, RuleValue] = asdict(self.source)
        parts |= {"favor": self.favor, "needs": self.needs, "text": self.text}
        # An empty part is written only to wipe out that of an earlier definition.
        earlier, path = state.rules[GAME.name], f"talent-definitions.{self.key}"
        parts = {key: it for key, it in parts.items() if it or f"{path}.{key}" in earlier}
        return self.written(state, "talent-definitions", parts)

    def narrate(self, names: Names) -> str:
        needs = [f"{self.favor} favor"] if self.favor else []
        needs += self.needs
        told = f"{self.name} is {describe(self.source, GAME.rules(names.state))}"
        return sentence(f"{told}, and needs {listed(needs)}" if needs else told)


class HandlingDefined(_Defined, frozen=True, tag="progeny.handling-defined"):
    actions: tuple[str, ...]

    def evolve(self, state: State) -> State:
        return self.written(state, "handlings", {"actions": self.actions})

    def narrate(self, names: Names) -> str:
        actions = listed(ACTION.title(names, action) for action in self.actions)
        return sentence(f"{self.name} is a handling that uses {actions}")


class ActionDefined(_Defined, frozen=True, tag="progeny.action-defined"):
    capacity: str = ""

    def evolve(self, state: State) -> State:
        return self.written(state, "actions", {"capacity": self.capacity} if self.capacity else {})

    def narrate(self, names: Names) -> str:
        of = f" of {CAPACITY.title(names, self.capacity)}" if self.capacity else ""
        return sentence(f"{self.name} is an action{of}")


class CapacityDefined(_Defined, frozen=True, tag="progeny.capacity-defined"):
    condition: str = ""

    def evolve(self, state: State) -> State:
        condition = {"condition": self.condition} if self.condition else {}
        return self.written(state, "capacities", {**condition})

    def narrate(self, names: Names) -> str:
        brings = f", whose minimum leaves a character {self.condition}" if self.condition else ""
        return sentence(f"{self.name} is a capacity{brings}")


class _Define(Command, frozen=True):
    name: NewName

    def identify(self, ctx: DecisionContext, term: Term) -> tuple[str, str]:
        """The key and the name: those of the member that is being defined again, if any."""
        for key, name in term.titles(ctx.state).items():
            if slug(self.name) in (key, slug(name)):
                return key, name
        return slug(self.name), self.name

    def definition(self, ctx: DecisionContext) -> Event:
        raise NotImplementedError

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        event = self.definition(ctx)
        check(ruleset_of(ctx.state, GAME.name), event.evolve(ctx.state).rules[GAME.name])
        yield event


class DefineCutscene(_Define, frozen=True, tag="progeny.define-cutscene"):
    """Make a cutscene of the table's own, costing 2 to 4 segments, with a result for each outcome.

    With `secret`, players see its name and cost, and each result only once it is rolled.
    Defining a name again replaces it from here on.
    """

    usage = "define cutscene NAME"
    example = (
        'define cutscene "Scout the quay" cost=2 fail="Seen by a patrol" success="Finds the door" '
        'crit="Finds a tunnel"'
    )
    newer_switches = ("secret",)

    cost: int
    fail: str
    success: str
    crit: str
    crit_fail: str = ""
    secret: bool = False

    def definition(self, ctx: DecisionContext) -> Event:
        check_cost(ctx, self.cost)
        key, name = self.identify(ctx, CUTSCENE)
        if key in GAME.rules(ctx.state).custom_cutscenes:
            ctx.warn(f"This replaces the earlier {name}.")
        if self.secret:
            return CutsceneDefined(key, name, self.cost, "", "", "", concealed=True)
        if unrolled(ctx.state, key):
            ctx.warn("That one was secret. This one is not, so players can read its results.")
        return CutsceneDefined(
            key, name, self.cost, self.fail, self.success, self.crit, self.crit_fail
        )

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if self.secret:  # first, so that the entry's story is secret too
            results = zip(
                OUTCOMES, (self.crit_fail, self.fail, self.success, self.crit), strict=True
            )
            yield ResultsHidden(self.identify(ctx, CUTSCENE)[0], dict(results), secret=True)
        yield from super().decide(ctx)


class _NeededTalent(ParsedText):
    def choices(self, scope: Scope) -> list[str]:
        return TALENT.choices(scope)


class DefineTalent(_Define, frozen=True, tag="progeny.define-talent"):
    """State a talent's prerequisites once. From then on, its name is enough to learn it.

    It is of a `domain`, of a weapon's `handling`, or from a `god` who asks for `favor`. `needs`
    lists the talents that come before it. The text after `--` says what it does.
    """

    usage = "define talent NAME"
    example = "define talent Sunfire god=apollo favor=4 -- Your blade burns like noon."

    domain: Domain = ""
    handling: WhichHandling = ""
    god: God = ""
    favor: int = 0
    needs: tuple[Annotated[str, _NeededTalent(new_name)], ...] = ()

    def definition(self, ctx: DecisionContext) -> Event:
        if sum(map(bool, (self.domain, self.handling, self.god))) != 1:
            raise BadInput("Say where the talent comes from, with one of domain=, handling=, god=.")
        if self.favor and not self.god:
            raise BadInput("favor= is what a boon needs, so it goes with god=.")
        at_least(0, self.favor, "The favor that a boon needs")
        HANDLING.check(ctx.state, self.handling)
        key, name = self.identify(ctx, TALENT)
        if key in GAME.rules(ctx.state).talent_definitions:
            ctx.warn(f"This replaces the earlier {name}.")
        source = Source(proper(self.domain), self.handling, proper(self.god))
        warn_of_slip(ctx, "god", source.god)
        warn_of_slip(ctx, "domain", source.domain)
        needs = {slug(it): it for it in (self._needed(ctx, name) for name in self.needs)}
        text = one_line(self.story)
        return TalentDefined(key, name, source, self.favor, tuple(needs.values()), text)

    def _needed(self, ctx: DecisionContext, name: str) -> str:
        """Any talent can be needed, since a sheet may hold one that was never defined."""
        rules = GAME.rules(ctx.state)
        if talent := defined(rules, name):
            return talent.name
        if not any(has_talent(sheet, rules, name) for _, sheet in GAME.sheets(ctx.state)):
            hint = f" Did you mean {meant}?" if (meant := like_defined(ctx.state, name)) else ""
            ctx.warn(f"{proper(name)} is not a defined talent, and nobody has it.{hint}")
        return proper(name)


class DefineHandling(_Define, frozen=True, tag="progeny.define-handling"):
    """Add a weapon handling, with the actions that it uses."""

    usage = "define handling NAME"
    example = "define handling Finesse actions=maneuver,seduce"

    actions: tuple[WhichAction, ...]

    def definition(self, ctx: DecisionContext) -> Event:
        ACTION.check(ctx.state, *self.actions)
        key, name = self.identify(ctx, HANDLING)
        if key in GAME.rules(ctx.state).handlings:
            ctx.warn(f"This replaces the earlier {name}.")
        return HandlingDefined(key, name, tuple(dict.fromkeys(self.actions)))


class DefineAction(_Define, frozen=True, tag="progeny.define-action"):
    """Add an action, or pair a known one with its capacity."""

    usage = "define action NAME"
    example = "define action Study capacity=wit"

    capacity: WhichCapacity = ""

    def definition(self, ctx: DecisionContext) -> Event:
        CAPACITY.check(ctx.state, self.capacity)
        key, name = self.identify(ctx, ACTION)
        if key in GAME.rules(ctx.state).actions:
            if not self.capacity:
                raise _known(name, "an action. To pair it, add capacity=")
            check_pairing(ctx, key, self.capacity)
        return ActionDefined(key, name, self.capacity)


class DefineCapacity(_Define, frozen=True, tag="progeny.define-capacity"):
    """Add a capacity, or name the condition that a known one brings at its minimum."""

    usage = "define capacity NAME"
    example = "define capacity Vigor condition=Exhausted"

    condition: NewName = ""

    def definition(self, ctx: DecisionContext) -> Event:
        key, name = self.identify(ctx, CAPACITY)
        if key in GAME.rules(ctx.state).capacities and not self.condition:
            raise _known(name, "a capacity. To name its condition, add condition=")
        return CapacityDefined(key, name, self.condition)


def _known(name: str, what: str) -> Refusal:
    return Refusal("core.name-taken", f"{name} is already {what}.")
