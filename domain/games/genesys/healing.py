"""Getting better: Medicine, recovering strain after an encounter, and a night's sleep."""

from collections.abc import Iterator

from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import BadInput
from ...core.events import Event
from ...core.field_types import Who
from ...core.names import counted, slug
from ...core.state import Names, State
from .check_events import SetsDice
from .checks import Acting
from .harm import mend
from .pools import Rolling
from .rules import Medicine
from .skills import Skill, choose_skill
from .state import GAME, Check, Sheet
from .unspent import TreatmentNoted, can_spend, use_advantages


def _now(state: State) -> tuple[int, int]:
    return state.story.scene, state.story.encounter


class TreatmentGiven(Event, frozen=True, tag="genesys.treatment-given"):
    who: Who
    patient: Who
    spent: int = 0  # advantages, on wounds

    outward = True

    def narrate(self, names: Names) -> str:
        patient = "their own wounds" if self.who == self.patient else names(self.patient)
        spent = f", spending {counted(self.spent, 'advantage')} on wounds" if self.spent else ""
        return f"{names(self.who)} treats {patient}{spent}."

    def recap(self, names: Names) -> str:
        patient = "their own wounds" if self.who == self.patient else names(self.patient)
        return f"{names(self.who)} treats {patient}."


class PatientTreated(SetsDice, frozen=True, tag="genesys.patient-treated"):
    """It leaves out the healer, who may be a secret."""

    who: Who

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, treated=_now(state))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} is treated with Medicine."


class BreathCaught(Event, frozen=True, tag="genesys.breath-caught"):
    who: Who

    deed = "{who} takes a moment to recover."

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, recovered=state.story.encounter)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} takes a moment to recover after the encounter."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} takes a moment to recover."


class Slept(Event, frozen=True, tag="genesys.slept"):
    who: Who

    deed = "{who} gets a night's sleep."

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, treated=None, stimpacks=0)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} gets a night's sleep."


def may_recover(state: State, sheet: Sheet) -> bool:
    return not state.story.in_encounter and sheet.recovered < state.story.encounter


class Treat(Acting, frozen=True, tag="genesys.medicine"):
    """Make a Medicine check, at the difficulty that the patient's wounds set.

    A pass heals a wound for each success and a strain for each unspent advantage. `spend` turns
    advantages into healed wounds, two for one; when the ledger rolls, it is the most to spend.
    """

    usage = "medicine WHO PATIENT"
    example = "medicine wren rook spend=4 result=1s+5a"

    who: Who
    patient: Who
    spend: int | None = None

    def resolve(self, ctx: DecisionContext) -> Iterator[Event]:
        sheet, rules = GAME.sheet(ctx.state, self.patient), GAME.rules(ctx.state).medicine
        at_least(0, self.spend or 0, "The number of advantages to spend")
        if sheet.treated == _now(ctx.state):
            ctx.refuse(
                "genesys.medicine-once",
                f"A patient gets one Medicine check an encounter, and "
                f"{ctx.state.character(self.patient).name} has had it. "
                "Another comes with the next encounter or scene, or after sleep.",
            )
        if self.spend and not rules.advantages_heal:
            ctx.refuse(
                "genesys.medicine-advantages",
                "Advantages do not heal wounds at this table. Leave out spend.",
                setting="genesys.medicine.advantages-heal",
            )
        difficulty = 1 + (2 * sheet.wounds > sheet.threshold) + (sheet.wounds > sheet.threshold)
        difficulty += rules.self_penalty if self.who == self.patient else 0
        check, events = self.act(ctx, self.who, "medicine", difficulty)
        healed = max(0, check.success)
        bought = self._bought(ctx, check, rules, max(0, sheet.wounds - healed))
        spent = bought * rules.advantages_per_wound
        yield TreatmentGiven(self.who, self.patient, spent)
        yield PatientTreated(self.patient)
        yield from events
        strain = max(0, check.advantage - spent) if check.passed else 0
        yield from mend(ctx, self.patient, healed + bought, strain)
        if can_spend(ctx.state):
            yield from use_advantages(ctx, self.who, spent)
            yield TreatmentNoted(self.who, self.patient, check.passed, min(strain, sheet.strain))

    def _bought(self, ctx: DecisionContext, check: Check, rules: Medicine, wounds: int) -> int:
        """How many of the remaining wounds advantages heal."""
        advantages, price = max(0, check.advantage), rules.advantages_per_wound
        allowed = check.passed or rules.on_failure
        if self.spend is None:
            if rules.advantages_heal and allowed and (could := min(wounds, advantages // price)):
                way = f"amend this entry with spend={could * price}."
                if can_spend(ctx.state):
                    way = f"spend {slug(ctx.state.character(self.who).name)} heal {could * price}"
                ctx.warn(f"Advantages could heal {counted(could, 'more wound')}: {way}")
            return 0
        # Typed dice are known beforehand, so a spend that they cannot cover is a slip.
        if self.result and self.spend > advantages:
            ctx.refuse(
                "genesys.medicine-spend",
                f"The check has {counted(advantages, 'advantage')}, too few to spend {self.spend}.",
            )
        if self.result and self.spend and not allowed:
            ctx.refuse(
                "genesys.medicine-failed",
                "Advantages heal wounds only on a pass at this table. Leave out spend.",
                setting="genesys.medicine.on-failure",
            )
        if not self.result:
            return min(wounds, min(self.spend, advantages) // price) if allowed else 0
        if (bought := min(wounds, self.spend // price)) * price < self.spend:
            ctx.warn(
                f"A wound takes {counted(price, 'advantage')} and "
                f"{counted(wounds, 'wound')} remained, so {bought * price} were spent."
            )
        return bought


class Recover(Rolling, frozen=True, tag="genesys.recover"):
    """Recover strain after an encounter, once: one for each success, and three for a Triumph.

    It is a simple check of Discipline or Cool, whichever is better unless `skill` says.
    """

    usage = "recover WHO"
    example = "recover rook result=1s+1tr"

    who: Who
    skill: Skill = ""

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(may_recover(state, sheet) for _, sheet in GAME.sheets(state))

    def resolve(self, ctx: DecisionContext) -> Iterator[Event]:
        state, rules = ctx.state, GAME.rules(ctx.state).recovery
        sheet, name = GAME.sheet(state, self.who), state.character(self.who).name
        if not may_recover(state, sheet):
            facts = f"{name} has had that check. Sleep recovers the rest."
            if state.story.in_encounter:
                facts = "this one is still open. To end it: encounter end"
            elif not state.story.encounter:
                facts = "there has been none. To take strain off directly: strain WHO -N"
            ctx.refuse(
                "genesys.recover-once", f"Strain is recovered once after an encounter, and {facts}"
            )
        skill = choose_skill(ctx, sheet, self.skill, rules.skills, "recovery")
        check, events = self.roll(ctx, self.who, skill, 0)
        extra = check.triumph * (rules.triumph_successes - 1) if rules.triumph_bonus else 0
        yield BreathCaught(self.who)
        yield from events
        yield from mend(ctx, self.who, strain=max(0, check.success + extra))


class Sleep(Command, frozen=True, tag="genesys.sleep"):
    """Get a night's sleep, which heals one wound and all strain. It takes a list of sleepers."""

    usage = "sleep WHO"
    example = "sleep rook,wren"
    by_players = True

    who: tuple[Who, ...]

    def actors(self, state: State) -> list[int | None]:
        return list(self.who)

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if not self.who:
            raise BadInput("Name those who sleep, as in: sleep WHO,WHO")
        for who in dict.fromkeys(self.who):
            strain = GAME.sheet(ctx.state, who).strain
            yield Slept(who)
            yield from mend(ctx, who, GAME.rules(ctx.state).sheet.sleep_heals, strain)
