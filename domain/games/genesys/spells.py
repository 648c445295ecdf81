"""Spells: a check that costs strain, pass or fail. Enchant leaves a lasting effect on an item."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ...core.commands import DecisionContext
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_types import Named, Scope, Who
from ...core.ids import ItemId
from ...core.names import sentence, slug
from ...core.state import Names, State
from .checks import Acting
from .gear import with_gear
from .harm import suffer
from .rules import Spells
from .skills import Skill, among, choose_skill, titled
from .state import GAME, Gear, Sheet


class SpellCast(Event, frozen=True, tag="genesys.spell-cast"):
    who: Who
    spell: str
    passed: bool
    target: Who | None = None
    effect: str = ""

    outward = True
    recap_as = "notable"

    def narrate(self, names: Names) -> str:
        verb = "casts" if self.passed else "fails to cast"
        on = "" if self.target is None else f" on {names(self.target)}"
        effect = f": {self.effect}" if self.effect else ""
        return sentence(f"{names(self.who)} {verb} {titled(self.spell)}{on}{effect}")


class ItemEnchanted(Event, frozen=True, tag="genesys.item-enchanted"):
    who: Who  # the item's owner
    item: ItemId
    effect: str

    highlight = True

    def evolve(self, state: State) -> State:
        gear = GAME.sheet(state, self.who).gear.get(self.item, Gear())
        enchanted = replace(gear, effects=(*gear.effects, self.effect))
        return with_gear(state, self.who, self.item, enchanted)

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)}'s {names(self.item)} is enchanted: {self.effect}")


def _spells(rules: Spells) -> dict[str, str]:
    return {spell: spell for spell in sorted({*rules.difficulty, *map(slug, rules.new)})}


def _items(scope: Scope) -> dict[int, str]:
    owner = scope.state.subjects.get(scope.values.get("target") or scope.values.get("who", 0))
    return {number: item.name for number, item in owner.items.items()} if owner else {}


class Cast(Acting, frozen=True, tag="genesys.cast"):
    """Cast a spell, for 2 strain pass or fail. It takes the options of `check`.

    Dowse, Enchant and Mask need a `difficulty`. An Enchant that passes writes `effect` on `item`,
    which is the caster's or the `target`'s. Without `skill`, the best trained magic skill is used.
    """

    usage = "cast WHO SPELL"
    example = 'cast rook enchant skill=arcana difficulty=2 item=mail effect="Never rusts" result=1s'

    who: Who
    spell: Annotated[
        str, Named("spell", lambda scope: _spells(GAME.rules_or_default(scope.state).spells))
    ]
    skill: Skill = ""
    target: Who | None = None
    item: Annotated[ItemId, Named("item", _items)] | None = None
    effect: str = ""

    def resolve(self, ctx: DecisionContext) -> Iterator[Event]:
        sheet, rules = GAME.sheet(ctx.state, self.who), GAME.rules(ctx.state).spells
        owner = self.who if self.target is None else self.target
        if self.spell not in _spells(rules):
            raise Refusal("genesys.no-spell", f"There is no {titled(self.spell)} spell here.")
        if among(self.spell, rules.new) and not rules.new_types:
            ctx.refuse(
                "genesys.new-spell",
                f"{titled(self.spell)} is a house spell, and this table has the base spells only.",
                setting="genesys.spells.new-types",
            )
        if self.item is not None:
            if self.spell != "enchant" or not self.effect:
                raise BadInput('Only Enchant takes an item, and with it effect="what it does".')
            GAME.sheet(ctx.state, owner)
            ctx.state.character(owner).item(self.item)
        elif self.spell == "enchant":
            ctx.warn("With no item= and effect=, the enchantment is written on no sheet.")
        skill = self.skill or _magic_skill(ctx, sheet, rules)
        check, events = self.act(ctx, self.who, skill, rules.difficulty.get(self.spell))
        effect = self.effect if self.item is None or not check.passed else ""
        yield SpellCast(self.who, self.spell, check.passed, self.target, effect)
        yield from events
        if check.passed and self.item is not None:
            yield ItemEnchanted(owner, self.item, self.effect)
        yield from suffer(ctx, self.who, strain=rules.strain)


def _magic_skill(ctx: DecisionContext, sheet: Sheet, rules: Spells) -> str:
    trained = tuple(skill for skill in rules.skills if sheet.rank(slug(skill)))
    if not trained:
        raise Refusal(
            "genesys.no-magic",
            "The caster has no rank in a magic skill. "
            f"Say which to use, as in skill={slug(rules.skills[0])}.",
        )
    return choose_skill(ctx, sheet, "", trained, "spells")
