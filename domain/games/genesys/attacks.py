"""Attacks: the difficulty from the range, the target's defences, and the weapon's qualities."""

from collections.abc import Iterator
from typing import Annotated, Any

from ...core.commands import DecisionContext
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_types import CharacterField, Named, Scope, Who
from ...core.ids import CharacterId, ItemId
from ...core.names import counted, matches, sentence, slug
from ...core.state import Names, State
from ...core.subjects import Character
from . import qualities
from .check_events import SetsDice, Source
from .checks import Acting
from .harm import take_hit
from .pools import Share, check_size, is_unseen
from .skills import among, titled
from .state import GAME, RANGES, Gear, Range, Wounding, total_soak
from .unspent import HitWounded, can_spend

_UNARMED = "unarmed"
_AIM = {"accurate": "b", "inaccurate": "k"}
_BARE_HANDS = Gear(
    "brawl", plus_brawn=True, crit=5, range="engaged", qualities=("Disorient 1", "Knockdown")
)


class AttackMade(SetsDice, frozen=True, tag="genesys.attack-made"):
    who: Who
    weapon: ItemId | None
    target: Who
    hit: bool

    def deed_template(self) -> str:
        return "{who} hits {target}." if self.hit else "{who} misses {target}."

    def narrate(self, names: Names) -> str:
        verb = "hits" if self.hit else "misses"
        weapon = "an unarmed attack" if self.weapon is None else names(self.weapon)
        return sentence(f"{names(self.who)} {verb} {names(self.target)} with {weapon}")


class QualitiesNamed(Event, frozen=True, tag="genesys.qualities-named"):
    who: Who
    qualities: tuple[str, ...]

    recap_as = "aside"

    def narrate(self, names: Names) -> str:
        return sentence(f"For the table to apply: {', '.join(self.qualities)}")


def _weapons(scope: Scope) -> dict[int | None, str]:
    owner = scope.state.subjects.get(scope.values.get("who", 0))
    if owner is None or owner.game != GAME.name:
        return {}
    gear = GAME.sheet(scope.state, owner.id).gear
    found: dict[int | None, str] = {
        n: item.name for n, item in owner.items.items() if gear.get(n, Gear()).skill
    }
    return found if matches(_UNARMED, found) else {**found, None: _UNARMED}


class _Weapon(Named):
    """One of the attacker's weapons or, where none fits the word, `unarmed`."""

    def parse(self, text: str, scope: Scope) -> Any:
        found = [each for each in matches(text, self.find(scope)) if each is not None]
        return found[0] if len(found) == 1 else super().parse(text, scope)


class _Target(CharacterField):
    """A form starts on the first choice, so that is an enemy who is still in the fight."""

    def choices(self, scope: Scope) -> list[str]:
        attacker = scope.state.subjects.get(scope.values.get("who", 0))

        def unlikely(it: Character) -> tuple[bool, ...]:
            down = it.game == GAME.name and it.sheet.incapacitated
            return (
                it.offstage,
                attacker is not None and it.npc == attacker.npc,
                down,
                it is attacker,
            )

        return [each.name for each in sorted(scope.state.active(), key=unlikely)]


def weapon_of(state: State, who: int, weapon: int | None) -> tuple[str, Gear]:
    """A weapon's name and numbers."""
    if weapon is None:
        return "An unarmed attack", _BARE_HANDS
    name = state.character(who).item(weapon).name
    gear = GAME.sheet(state, who).gear.get(weapon, Gear())
    if not gear.skill:
        raise Refusal("genesys.no-weapon", f"{name} is not a weapon at this point.")
    return name, gear


def critical_offer(state: State, who: int) -> tuple[str, str]:
    """The price of a critical that a character can afford now, and the last words of its line."""
    hit, unspent = GAME.table(state).latest.get(who), GAME.sheet(state, who).unspent
    if isinstance(hit, Wounding) and hit.weapon in (None, *GAME.sheet(state, who).gear):
        rating = weapon_of(state, who, hit.weapon)[1].crit
        if 0 < rating <= unspent.advantage:
            return counted(rating, "advantage"), "crit"
        if unspent.triumph:
            return "a Triumph", "crit triumph"
    return "", ""


class Attack(Acting, frozen=True, tag="genesys.attack"):
    """Attack with a weapon. A pass deals its damage plus net successes, less the target's soak.

    The difficulty follows from the skill and the `range`, which is short unless you say. The
    target's defence and Adversary count, and `cover` gives them a ranged defence of at least 1.
    The weapon may be `unarmed`. With `stun`, the damage is strain. It takes the options of `check`.
    """

    usage = "attack WHO WEAPON TARGET"
    example = "attack wren bow guard range=medium result=2s"
    newer_switches = ("cover",)

    who: Who
    weapon: Annotated[ItemId | None, _Weapon("weapon", _weapons, any_word=True)]
    target: Annotated[CharacterId, _Target()]
    stun: bool = False
    range: Range | None = None
    cover: bool = False

    @classmethod
    def offered(cls, state: State) -> bool:
        return bool(GAME.sheets(state))

    def resolve(self, ctx: DecisionContext) -> Iterator[Event]:
        character, sheet = ctx.state.character(self.who), GAME.sheet(ctx.state, self.who)
        if not is_unseen(ctx.state, self.target):  # a player may attack a sheet they cannot see
            GAME.sheet(ctx.state, self.target)
        name, gear = weapon_of(ctx.state, self.who, self.weapon)
        if self.weapon is not None and not character.item(self.weapon).equipped:
            ctx.refuse(
                "genesys.put-away",
                f"{character.name} has put {name} away. Equip it to attack with it.",
            )
        rules = GAME.rules(ctx.state)
        melee = among(gear.skill, rules.attacks.melee_skills)
        distance = self._distance(ctx, name, gear, melee=melee)
        typed = self.difficulty is not None or self.vs is not None or self.sets_difficulty
        shares = [] if typed or (self.pool and not self.range) else [Share(None, [distance])]
        shares += [] if self.pool else [_aim(gear), self._defences(ctx, melee=melee)]
        check, events = self.act(ctx, self.who, gear.skill, 0, self.weapon, others=shares)
        yield AttackMade(self.who, self.weapon, self.target, check.passed)
        yield from events
        if check.passed:
            yield from self._hit(ctx, gear, sheet.damage_of(gear, rules) + check.success)
        if left := qualities.not_applied(gear):
            yield QualitiesNamed(self.who, left)

    def _distance(self, ctx: DecisionContext, name: str, gear: Gear, *, melee: bool) -> Source:
        """The usual difficulty. Refuses a target whom the weapon cannot reach."""
        rules = GAME.rules(ctx.state).attacks
        reach = gear.range or ("engaged" if melee else "extreme")
        band = self.range or ("engaged" if melee or reach == "engaged" else "short")
        if RANGES.index(band) > RANGES.index(reach):
            ctx.refuse("genesys.range", f"{name} reaches {reach} range, not {band}.")
        if band == "engaged" != reach and gear.skill == "gunnery":
            ctx.refuse("genesys.range", f"{name} uses Gunnery, which cannot fire when engaged.")
        if melee:
            return Source("a melee attack", "p" * rules.melee)
        heavy = band == "engaged" and gear.skill == "ranged-heavy"
        difficulty = rules.engaged_heavy if heavy else getattr(rules.range, band)
        return Source(f"{band} range", "p" * difficulty)

    def _defences(self, ctx: DecisionContext, *, melee: bool) -> Share:
        if self.cover and melee:
            ctx.warn("Cover does nothing against a melee attack.")
        if is_unseen(ctx.state, self.target):
            return Share(self.target)
        target, most = ctx.state.character(self.target), GAME.rules(ctx.state).attacks.most_defence
        against: qualities.Reach = "melee" if melee else "ranged"
        sources, adversary = [], target.sheet.adversary
        if defence := qualities.total_defence(target, against):
            sources.append(Source(f"{against} defence {defence}", "k" * min(most, defence)))
        elif self.cover and not melee:
            sources.append(Source("cover", "k"))
        if adversary:
            check_size(adversary)
            upgrades = counted(adversary, "difficulty upgrade")
            sources.append(Source(f"{upgrades} for Adversary {adversary}"))
        return Share(self.target, sources, adversary)

    def _hit(self, ctx: DecisionContext, gear: Gear, damage: int) -> Iterator[Event]:
        stun = self.stun or bool(qualities.rating(gear, "stun-damage"))
        sheet, ignored = GAME.sheet(ctx.state, self.target), qualities.soak_ignored(gear)
        soak = total_soak(ctx.state.character(self.target), GAME.rules(ctx.state))
        vicious = qualities.critical_bonus(gear)
        yield from take_hit(ctx, self.target, damage, stun=stun, ignored=ignored, vicious=vicious)
        wounded = damage > max(0, soak - ignored) and not (stun and sheet.has_strain)
        if wounded and can_spend(ctx.state):
            attacker = ctx.state.character(self.who)
            veil = attacker.veiled
            yield HitWounded(self.who, self.target, self.weapon, secret=veil, behind_veil=veil)
            price, words = critical_offer(ctx.state, self.who)
            if price and not GAME.sheet(ctx.state, self.target).incapacitated:
                ctx.warn(
                    f"For {price}, this hit is a critical: spend {slug(attacker.name)} {words}"
                )


def _aim(gear: Gear) -> Share:
    ratings = ((key, die, qualities.rating(gear, key)) for key, die in _AIM.items())
    return Share(None, [Source(f"{titled(key)} {n}", die * n) for key, die, n in ratings if n])
