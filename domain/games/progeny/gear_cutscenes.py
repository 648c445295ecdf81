"""The cutscenes about equipment: repairs, a new weapon, new armor and a new handling."""

from collections import Counter
from collections.abc import Iterator

from ...core.commands import Turn
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_types import NewName, OwnItem
from ...core.names import counted, listed
from .cutscenes import Cutscene
from .gear import HandlingAdded, break_gear, gain_armor, gain_weapon, repair_gear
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

    def reward(self, turn: Turn, rules: Rules) -> Iterator[Event]:
        if not (repairs := rules.cutscenes.repair.at(self.outcome)):
            return
        gear = GAME.sheet(turn.state, self.who).gear
        needs = {item: each.repairs_needed for item, each in gear.items() if each.repairs_needed}
        plan = self._named(turn, needs, repairs) if self.items else self._all(turn, needs, repairs)
        spare = max(0, repairs - sum(plan.values()))
        for item, planned in plan.items():
            more = min(spare, needs[item] - planned)
            spare -= more
            yield from repair_gear(turn, self.who, item, planned + more)
        if spare and needs.keys() - plan.keys():
            turn.warn(f"{counted(spare, 'repair')} went unused, though more gear is Broken.")

    def _all(self, turn: Turn, needs: dict[int, int], repairs: int) -> dict[int, int]:
        character = turn.state.character(self.who)
        if not needs:
            turn.warn(f"{character.name} had nothing to repair.")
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

    def _named(self, turn: Turn, needs: dict[int, int], repairs: int) -> dict[int, int]:
        character, named = turn.state.character(self.who), Counter(self.items)
        for item, times in named.items():
            name, needed = character.item(item).name, needs.get(item, 0)
            if times > needed:
                turn.refuse(
                    "progeny.not-broken",
                    f"{name} needs only {counted(needed, 'repair')}, not {times}."
                    if needed
                    else f"{name} is not Broken. Name something that is, or leave out items=.",
                )
        if len(self.items) > repairs:
            turn.refuse(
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
    talent: NewName = ""

    def reward(self, turn: Turn, rules: Rules) -> Iterator[Event]:
        if self.outcome != "crit-fail":
            yield from gain_weapon(turn, self.who, self.name, (self.handling,), self.range)
        if self.outcome == "fail":
            yield break_gear(turn, self.who, turn.number)
        yield from self.teach(turn, self.talent, Source(handling=self.handling))


class GainArmor(Cutscene, frozen=True, tag="progeny.cutscene-armor"):
    """Gain New Armor, for 4 segments: Broken on a failure, with a life line on a critical."""

    usage = "cutscene WHO armor OUTCOME"
    example = "cutscene oke armor crit name=Plate type=heavy coverage=full"
    standard = "armor"

    name: NewName
    type_: NewName
    coverage: NewName
    soak: int = 0

    def reward(self, turn: Turn, rules: Rules) -> Iterator[Event]:
        if self.outcome != "crit-fail":
            yield from gain_armor(turn, self.who, self.name, self.type_, self.coverage, self.soak)
        if self.outcome == "fail":
            yield break_gear(turn, self.who, turn.number)
        if self.outcome == "crit":
            held, due = (
                GAME.sheet(turn.state, self.who).life_lines,
                rules.cutscenes.armor.life_lines,
            )
            gained = max(0, min(due, rules.life_lines.max - held))
            if gained < due:
                turn.warn(f"Life lines stop at {rules.life_lines.max}.")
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
    talent: NewName = ""

    def reward(self, turn: Turn, rules: Rules) -> Iterator[Event]:
        HANDLING.check(turn.state, self.handling)
        weapon = turn.state.character(self.who).item(self.weapon).name
        held = GAME.sheet(turn.state, self.who).gear_of(self.weapon).handling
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
            turn.refuse("progeny.handling-twice", f"{weapon} already has {new} handling.{others}")
        elif self.handling not in fitting:
            turn.warn(f"{new} should share an action with a handling that {weapon} has.{others}")
        if self.outcome != "crit-fail" and self.handling not in held:
            yield HandlingAdded(self.who, self.weapon, self.handling)
        if self.outcome == "fail":
            yield break_gear(turn, self.who, self.weapon)
        yield from self.teach(turn, self.talent, Source(handling=self.handling))
