"""Rests: once a scene, a budget of Brawn is spent on missing Health and on Severity."""

from collections.abc import Iterator
from typing import Annotated

from ...core.commands import Command, DecisionContext
from ...core.events import Event
from ...core.field_types import Who
from ...core.names import listed, slug
from ...core.state import Names, State
from ...core.subjects import Character
from .health import HealthRestored, InjuryEased
from .rules import Rules
from .state import GAME, Sheet, on_sheet


class Rested(Event, frozen=True, tag="rest.rested"):
    who: Who

    deed = "{who} rests."

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, rested_in=state.story.scene)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} rests."


def have_rested(state: State) -> list[Character]:
    """Those who have rested since the latest scene began."""
    return [each for each, sheet in GAME.sheets(state) if sheet.rested_in == state.story.scene]


def _in_party(character: Character) -> bool:
    # A secret character's Rest must not show through a refusal that players can meet.
    return not (character.npc or character.secret)


def rest_used_by(state: State, character: Character) -> list[Character]:
    """Those whose Rest in this scene leaves `character` without one."""
    shared = GAME.rules(state).limit == "party" and _in_party(character)
    rested = have_rested(state)
    return [each for each in rested if each.id == character.id or (shared and _in_party(each))]


def _benefits(who: int, sheet: Sheet, named: str, rules: Rules) -> Iterator[Event]:
    missing = sheet.health.max - sheet.health.value
    budget = sheet.brawn
    if rules.spend_first == "injuries":
        budget -= min(budget, sum(each.severity for each in sheet.injuries.values()))
    if healed := min(budget, missing):
        yield HealthRestored(who, healed, sheet.health.value + healed)
    budget = sheet.brawn - healed
    sign = -1 if rules.injury_order == "worst" else 1
    for injury in sorted(
        sheet.injuries.values(), key=lambda each: (slug(each.name) != named, sign * each.severity)
    ):
        if eased := min(budget, injury.severity):
            budget -= eased
            yield InjuryEased(who, injury.name, injury.severity - eased, eased)


class Rest(Command, frozen=True, tag="rest.rest"):
    """Take a Rest: once a scene, during it or after its end.

    Each character's Brawn is spent on missing Health, then on the Severity of `injury`, then on
    the other injuries, worst first.
    """

    usage = "rest WHO"
    example = "rest juno,pike injury=burn"
    by_players = True

    who: tuple[Who, ...]
    injury: Annotated[str, on_sheet("injury", lambda sheet: sheet.injuries)] = ""

    def actors(self, state: State) -> list[int | None]:
        return [*self.who]

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(not rest_used_by(state, each) for each, _ in GAME.sheets(state))

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        sheets = {who: GAME.sheet(ctx.state, who) for who in self.who}
        self._check(ctx, sheets)
        for who, sheet in sheets.items():
            yield Rested(who)
            benefits = list(_benefits(who, sheet, self.injury, GAME.rules(ctx.state)))
            yield from benefits
            name = ctx.state.character(who).name
            if not sheet.brawn:
                ctx.warn(f"{name} has no Brawn to spend. To give some: set {slug(name)} brawn=N")
            elif not benefits:
                ctx.warn(f"{name} had nothing to recover.")

    def _check(self, ctx: DecisionContext, sheets: dict[int, Sheet]) -> None:
        state = ctx.state
        used = {
            other.name: None
            for who in sheets
            for other in rest_used_by(state, state.character(who))
        }
        if used:
            party = GAME.rules(state).limit == "party"
            ctx.refuse(
                "rest.once-per-scene",
                f"{'The party' if party else 'A character'} may Rest once a scene, and "
                f"{listed(used)} already did. The next scene brings another.",
                ours=not party,
                setting="rest.limit",
            )
        if self.injury and not any(self.injury in sheet.injuries for sheet in sheets.values()):
            ctx.refuse(
                "rest.no-injury",
                f'Nobody resting has the injury "{self.injury}" at this point. '
                "Leave out injury= to treat the others.",
            )
        if not state.story.scene:
            ctx.warn("No scene has begun, so this Rest belongs to none.")
        elif state.story.in_encounter:
            ctx.warn("An encounter is still open. To close it: encounter end")
