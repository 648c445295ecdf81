"""The cutscenes about equipment: repairs, a new weapon, new armor and a new handling."""

from collections import Counter
from collections.abc import Iterator

from ...core.commands import DecisionContext
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_types import NewName, OwnItem
from ...core.names import counted, listed
from .cutscenes import Cutscene
from .gear import HandlingAdded, break_gear, gain_armor, gain_weapon, repair_gear
from .prerequisites import WeaponTalent
from .rules import Rules, title
from .state import GAME, Source
from .terms import HANDLING, WhichHandling
from .wounds import LifeLinesGained


class RepairEquipment(Cutscene, frozen=True, tag="progeny.cutscene-repair"):
    """Repair Equipment, for 2 segments: 1, 2 or 4 repairs. Each mends an item, or 1 aetherial soak.

    `items` says which, when the repairs do not cover everything.
    """

    usage = "cutscene WHO repair OUTCOME"
    example = "cutscene tull repair fail items=sabre"
    standard = "repair"

    items: tuple[OwnItem, ...] = ()

    def reward(self, ctx: DecisionContext, rules: Rules) -> Iterator[Event]:
        if not (repairs := rules.cutscenes.repair.at(self.outcome)):
            return
        gear = GAME.sheet(ctx.state, self.who).gear
        needs = {item: each.repairs_needed for item, each in gear.items() if each.repairs_needed}
        plan = self._named(ctx, needs, repairs) if self.items else self._all(ctx, needs, repairs)
        spare = max(0, repairs - sum(plan.values()))
        for item, planned in plan.items():
            more = min(spare, needs[item] - planned)
            spare -= more
            yield from repair_gear(ctx, self.who, item, planned + more)
        if spare and needs.keys() - plan.keys():
            ctx.warn(f"{counted(spare, 'repair')} went unused, though more gear is Broken.")

    def _all(self, ctx: DecisionContext, needs: dict[int, int], repairs: int) -> dict[int, int]:
        character = ctx.state.character(self.who)
        if not needs:
            ctx.warn(f"{character.name} had nothing to repair.")
        if len(needs) > 1 and sum(needs.values()) > repairs:
            broken = listed(
                character.items[item].name + (f" ({count} repairs)" if count > 1 else "")
                for item, count in needs.items()
            )
            raise Refusal(
                "progeny.repair-which",
                f"{counted(repairs, 'repair')} cannot mend {broken}. Say which, with items=.",
            )
        return dict.fromkeys(needs, 1)

    def _named(self, ctx: DecisionContext, needs: dict[int, int], repairs: int) -> dict[int, int]:
        character, named = ctx.state.character(self.who), Counter(self.items)
        for item, times in named.items():
            name, needed = character.item(item).name, needs.get(item, 0)
            if times > needed:
                ctx.refuse(
                    "progeny.not-broken",
                    f"{name} needs only {counted(needed, 'repair')}, not {times}."
                    if needed
                    else f"{name} is not Broken. Name something that is, or leave out items=.",
                )
        if len(self.items) > repairs:
            ctx.refuse(
                "progeny.repair-limit",
                f"This outcome gives {counted(repairs, 'repair')}, and items= names "
                f"{len(self.items)}. Name fewer.",
            )
        return {item: min(times, needs[item]) for item, times in named.items() if item in needs}


class GainWeapon(Cutscene, frozen=True, tag="progeny.cutscene-weapon"):
    """Gain New Weapon, for 4 segments: Broken on a failure, with a talent on a critical success.

    A talent left unnamed is owed.
    """

    usage = "cutscene WHO weapon OUTCOME"
    example = "cutscene mara weapon fail name=Bow handling=support range=far"
    standard = "weapon"

    name: NewName
    handling: WhichHandling
    range: NewName
    talent: WeaponTalent = ""

    def reward(self, ctx: DecisionContext, rules: Rules) -> Iterator[Event]:
        if self.outcome != "crit-fail":
            yield from gain_weapon(ctx, self.who, self.name, (self.handling,), self.range)
        if self.outcome == "fail":
            yield break_gear(ctx, self.who, ctx.number)
        yield from self.teach(ctx, self.talent, Source(handling=self.handling))


class GainArmor(Cutscene, frozen=True, tag="progeny.cutscene-armor"):
    """Gain New Armor, for 4 segments: Broken on a failure, with a life line on a critical."""

    usage = "cutscene WHO armor OUTCOME"
    example = "cutscene oke armor crit name=Plate type=heavy coverage=full"
    standard = "armor"

    name: NewName
    type_: NewName
    coverage: NewName
    soak: int = 0

    def reward(self, ctx: DecisionContext, rules: Rules) -> Iterator[Event]:
        if self.outcome != "crit-fail":
            yield from gain_armor(ctx, self.who, self.name, self.type_, self.coverage, self.soak)
        if self.outcome == "fail":
            yield break_gear(ctx, self.who, ctx.number)
        if self.outcome == "crit":
            held, due = (
                GAME.sheet(ctx.state, self.who).life_lines,
                rules.cutscenes.armor.life_lines,
            )
            gained = max(0, min(due, rules.life_lines.max - held))
            if gained < due:
                ctx.warn(f"Life lines stop at {rules.life_lines.max}.")
            if gained:
                yield LifeLinesGained(self.who, gained, held + gained)


class AddHandling(Cutscene, frozen=True, tag="progeny.cutscene-handling"):
    """Add Weapon Handling, for 4 segments. A failure breaks the weapon; a critical adds a talent.

    The new handling should share an action with one that the weapon has.
    """

    usage = "cutscene WHO handling OUTCOME"
    example = "cutscene tull handling crit weapon=sabre handling=dynamic"
    standard = "handling"

    weapon: OwnItem
    handling: WhichHandling
    talent: WeaponTalent = ""

    def reward(self, ctx: DecisionContext, rules: Rules) -> Iterator[Event]:
        HANDLING.check(ctx.state, self.handling)
        weapon = ctx.state.character(self.who).item(self.weapon).name
        held = GAME.sheet(ctx.state, self.who).gear_of(self.weapon).handling
        if not held:
            raise Refusal("progeny.not-a-weapon", f"{weapon} is not a weapon: it has no handling.")
        actions = {action for handling in held for action in rules.actions_of(handling)}
        fitting = {
            handling: title(rules.handlings, handling)
            for handling in rules.handlings
            if handling not in held and actions.intersection(rules.actions_of(handling))
        }
        new = title(rules.handlings, self.handling)
        others = f" {listed(fitting.values(), 'or')} would fit." if fitting else ""
        if self.handling in held:
            ctx.refuse("progeny.handling-twice", f"{weapon} already has {new} handling.{others}")
        elif self.handling not in fitting:
            ctx.warn(f"{new} should share an action with a handling that {weapon} has.{others}")
        if self.outcome != "crit-fail" and self.handling not in held:
            yield HandlingAdded(self.who, self.weapon, self.handling)
        if self.outcome == "fail":
            yield break_gear(ctx, self.who, self.weapon)
        yield from self.teach(ctx, self.talent, Source(handling=self.handling))
