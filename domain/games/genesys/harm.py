"""Wounds and strain: taking them, losing them, and going down when they pass a threshold."""

from collections.abc import Iterator

from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_types import Signed, Who
from ...core.names import counted, slug
from ...core.state import Names, State
from .state import GAME, total_soak


class HitTaken(Event, frozen=True, tag="genesys.hit-taken"):
    who: Who
    damage: int
    soak: int  # what counted
    stun: bool = False
    ignored: int = 0  # more soak, which Pierce or Breach got past

    deed = "{who} takes a hit of {damage} damage."
    recap_as = "minor"

    def narrate(self, names: Names) -> str:
        damage = f"{self.damage} {'stun ' * self.stun}damage"
        pierced = f" ({self.ignored} more is ignored)" if self.ignored else ""
        if self.damage <= self.soak:
            return f"{names(self.who)} soaks all of {damage}."
        return f"{names(self.who)} takes {damage}, less soak {self.soak}{pierced}."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} {'shrugs off' if self.damage <= self.soak else 'takes'} a hit."

    def recap_deed(self) -> str:
        return "A hit lands on {who}."  # a veil hides whether it is one foe or a group


class _WoundsChanged(Event, frozen=True):
    who: Who
    amount: int
    wounds: int

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, wounds=self.wounds)


class WoundsSuffered(_WoundsChanged, frozen=True, tag="genesys.wounds-suffered"):
    deed = "{who} is wounded."
    recap_as = "hurts"

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} suffers {counted(self.amount, 'wound')}."

    def recap_deed(self) -> str:
        return "Harm comes to {who}."


class WoundsHealed(_WoundsChanged, frozen=True, tag="genesys.wounds-healed"):
    deed = "{who} heals."

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} heals {counted(self.amount, 'wound')}."


class _StrainChanged(Event, frozen=True):
    who: Who
    amount: int
    strain: int

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, strain=self.strain)


class StrainSuffered(_StrainChanged, frozen=True, tag="genesys.strain-suffered"):
    deed = "{who} suffers strain."
    recap_as = "hurts"

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} suffers {self.amount} strain."

    def recap_deed(self) -> str:
        return "Strain builds up in {who}."


class StrainRecovered(_StrainChanged, frozen=True, tag="genesys.strain-recovered"):
    deed = "{who} recovers strain."
    recap_as = "minor"

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} recovers {self.amount} strain."


class Incapacitated(Event, frozen=True, tag="genesys.incapacitated"):
    who: Who

    highlight = True
    outward = True

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} is incapacitated."

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} can no longer act."  # which fits a group of minions too


class CameRound(Event, frozen=True, tag="genesys.came-round"):
    who: Who

    outward = True
    recap_as = "notable"

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} is no longer incapacitated."


class MinionsFell(Event, frozen=True, tag="genesys.minions-fell"):
    who: Who
    fallen: int
    standing: int

    recap_as = "notable"

    def deed_template(self) -> str:
        return "{fallen} of {who} " + ("falls." if self.fallen == 1 else "fall.")

    def narrate(self, names: Names) -> str:
        verb = "falls" if self.fallen == 1 else "fall"
        return f"{self.fallen} of {names(self.who)} {verb}, leaving {self.standing or 'none'}."

    def recap(self, names: Names) -> str:
        return self.recap_deed().format(who=names(self.who))

    def recap_deed(self) -> str:
        return f"{{who}} lose {self.fallen if self.standing else 'the last'} of their number."


class CriticalDue(Event, frozen=True, tag="genesys.critical-due"):
    who: Who
    bonus: int = 0

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        due = GAME.sheet(state, self.who).crits_due
        return GAME.with_sheet(state, self.who, crits_due=(*due, self.bonus))

    def narrate(self, names: Names) -> str:
        extra = f" at +{self.bonus}" if self.bonus else ""
        return f"{names(self.who)} is due a critical injury{extra}."


def warn_if_down(ctx: DecisionContext, who: int) -> None:
    character = ctx.state.character(who)
    if character.game == GAME.name and character.sheet.incapacitated:
        ctx.warn(f"{character.name} is {'dead' if character.sheet.dead else 'incapacitated'}.")


def suffer(
    ctx: DecisionContext,
    who: int,
    wounds: int = 0,
    strain: int = 0,
    critical: int | None = None,
    vicious: int = 0,
) -> Iterator[Event]:
    """Harm past soak. With `critical`, one is due whatever the wounds, at that much extra.

    `vicious` is the extra for one that the wounds make due.
    """
    before = GAME.sheet(ctx.state, who)
    if not before.has_strain:
        wounds, strain = wounds + strain, 0
    if wounds:
        cap = before.most_wounds
        taken = max(0, min(wounds, cap - before.wounds))
        if taken < wounds:
            ctx.warn(f"{ctx.state.character(who).name}'s wounds stop at {cap}.")
        yield WoundsSuffered(who, taken, before.wounds + taken)
    if strain:
        yield StrainSuffered(who, strain, before.strain + strain)
    after = GAME.sheet(ctx.state, who)
    if before.members > 1 and after.standing < before.standing:
        yield MinionsFell(who, before.standing - after.standing, after.standing)
    if after.incapacitated and not before.incapacitated:
        yield Incapacitated(who)
    if critical is None and wounds and after.wounds > after.threshold and not after.crits_due:
        critical = vicious
    if critical is not None and not (after.dead or after.falls_to_criticals(GAME.rules(ctx.state))):
        yield CriticalDue(who, critical)


def mend(ctx: DecisionContext, who: int, wounds: int = 0, strain: int = 0) -> Iterator[Event]:
    """Take off wounds and strain, as far as there are any."""
    before = GAME.sheet(ctx.state, who)
    if before.dead:
        name = ctx.state.character(who).name
        ctx.warn(f"{name} is dead, and stays so. To change that: set {slug(name)} dead=no")
    if healed := min(wounds, before.wounds):
        yield WoundsHealed(who, healed, before.wounds - healed)
    if recovered := min(strain, before.strain):
        yield StrainRecovered(who, recovered, before.strain - recovered)
    if before.incapacitated and not GAME.sheet(ctx.state, who).incapacitated:
        yield CameRound(who)


def take_hit(
    ctx: DecisionContext, who: int, damage: int, *, stun: bool, ignored: int = 0, vicious: int = 0
) -> Iterator[Event]:
    GAME.sheet(ctx.state, who)
    soak = total_soak(ctx.state.character(who), GAME.rules(ctx.state))
    ignored = min(ignored, soak)
    yield HitTaken(who, damage, soak - ignored, stun, ignored)
    through = max(0, damage - soak + ignored)
    wounds, strain = (0, through) if stun else (through, 0)
    yield from suffer(ctx, who, wounds, strain, vicious=vicious)


class Hit(Command, frozen=True, tag="genesys.hit"):
    """Take a hit: its damage less soak, as wounds or, with `stun`, as strain.

    `pierce` is how much soak it ignores, as for the extra hit of a Linked weapon.
    """

    usage = "hit WHO DAMAGE"
    example = "hit rook 7"
    by_players = True

    who: Who
    damage: int
    stun: bool = False
    pierce: int = 0

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(0, self.damage, "Damage")
        at_least(0, self.pierce, "Pierce")
        yield from take_hit(ctx, self.who, self.damage, stun=self.stun, ignored=self.pierce)


class Wound(Command, frozen=True, tag="genesys.wound"):
    """Suffer wounds that soak does not stop."""

    usage = "wound WHO AMOUNT"
    example = "wound rook 2"
    by_players = True

    who: Who
    amount: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.amount, "The number of wounds")
        yield from suffer(ctx, self.who, wounds=self.amount)


class Heal(Command, frozen=True, tag="genesys.heal"):
    """Heal wounds, as a spell does. They stop at 0."""

    usage = "heal WHO AMOUNT"
    example = "heal rook 3"
    by_players = True

    who: Who
    amount: int

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        at_least(1, self.amount, "The number of wounds")
        if not GAME.sheet(ctx.state, self.who).wounds:
            ctx.warn(f"{ctx.state.character(self.who).name} has no wounds.")
            yield WoundsHealed(self.who, 0, 0)
        yield from mend(ctx, self.who, wounds=self.amount)


class ChangeStrain(Command, frozen=True, tag="genesys.strain"):
    """Suffer strain (+N) or recover it (-N). Minions and rivals suffer it as wounds."""

    usage = "strain WHO AMOUNT"
    example = "strain wren +2"
    by_players = True

    who: Who
    amount: Signed

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if not self.amount:
            raise Refusal("core.out-of-range", "Strain changes by +1 or more, or by -1 or less.")
        if self.amount > 0:
            yield from suffer(ctx, self.who, strain=self.amount)
        elif GAME.sheet(ctx.state, self.who).strain:
            yield from mend(ctx, self.who, strain=-self.amount)
        else:
            ctx.warn(f"{ctx.state.character(self.who).name} has no strain.")
            yield StrainRecovered(self.who, 0, 0)
