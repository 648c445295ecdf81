"""Domain, weapon and boon talents: learning one, and claiming one that a cutscene owes."""

from collections.abc import Iterator

from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_types import Who
from ...core.names import listed, sentence, slug
from ...core.state import Names, State
from .cycle import advance_cycle, current_cycle
from .favor import favor_with
from .prerequisites import (
    OwedTalent,
    Prerequisites,
    defined,
    describe,
    has_talent,
    has_weapon,
    lacking,
    same_source,
    whole_name,
)
from .spelling import near_miss, one_slip_apart, warn_of_slip
from .state import GAME, Source, Talent
from .terms import HANDLING, TALENT, God, WhichHandling


class TalentLearned(Event, frozen=True, tag="progeny.talent-learned"):
    who: Who
    talent: Talent

    highlight = True

    def evolve(self, state: State) -> State:
        talents = GAME.sheet(state, self.who).talents
        return GAME.with_sheet(state, self.who, talents=(*talents, self.talent))

    def narrate(self, names: Names) -> str:
        kind = describe(self.talent.source, GAME.rules(names.state))
        return f"{names(self.who)} learns {self.talent.name}, {kind}."

    def recap(self, names: Names) -> str:
        return sentence(f"{names(self.who)} learns {self.talent.name}")

    def growth(self, names: Names) -> str:
        return self.talent.name


class TalentOwed(Event, frozen=True, tag="progeny.talent-owed"):
    who: Who
    source: Source

    def evolve(self, state: State) -> State:
        owed = GAME.sheet(state, self.who).owed
        return GAME.with_sheet(state, self.who, owed=(*owed, self.source))

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} is owed {describe(self.source, GAME.rules(names.state))}."


class OwedTalentClaimed(Event, frozen=True, tag="progeny.owed-talent-claimed"):
    who: Who
    owed: tuple[Source, ...] = ()  # what remains

    quiet = True

    def evolve(self, state: State) -> State:
        return GAME.with_sheet(state, self.who, owed=self.owed)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} claims a talent that was owed."


def learn(ctx: DecisionContext, who: int, name: str, source: Source, favor: int) -> TalentLearned:
    """A talent that the character lacks. Its definition, if it has one, outranks what is typed."""
    at_least(0, favor, "The favor that a boon needs")
    if talent := defined(GAME.rules(ctx.state), name):
        _check_as_defined(ctx, talent, source, favor)
        check_weapon(ctx, who, talent.source.handling)
    else:
        talent = Prerequisites(name, source, favor)
        _warn_of_slips(ctx, talent)
    _check_prerequisites(ctx, who, talent)
    return TalentLearned(who, Talent(talent.name, talent.source))


def check_weapon(ctx: DecisionContext, who: int, handling: str) -> None:
    if not has_weapon(GAME.sheet(ctx.state, who), handling):
        ctx.refuse(
            "progeny.needs-handling",
            f"A weapon talent needs a weapon with its handling, and "
            f"{ctx.state.character(who).name} has no "
            f"{HANDLING.title(ctx.state, handling)} one. To record one: weapon add.",
            ours=True,
        )


def _check_as_defined(
    ctx: DecisionContext, talent: Prerequisites, source: Source, favor: int
) -> None:
    rules = GAME.rules(ctx.state)
    if source != Source() and not same_source(source, talent.source):
        ctx.refuse(
            "progeny.talent-source",
            f"{talent.name} is {describe(talent.source, rules)}, not {describe(source, rules)}.",
        )
    if favor and favor != talent.favor:
        ctx.warn(f"{talent.name} is defined as needing {talent.favor} favor, so that counts.")


def _warn_of_slips(ctx: DecisionContext, talent: Prerequisites) -> None:
    warn_of_slip(ctx, "god", talent.source.god)
    warn_of_slip(ctx, "domain", talent.source.domain)
    if meant := like_defined(ctx.state, talent.name):
        ctx.warn(f"{talent.name} is not a defined talent. Did you mean {meant}?")


def like_defined(state: State, name: str) -> str:
    """The defined talents that a name starts, or is one slip from: `Sunfire or Sunder`."""
    word, names = slug(name), TALENT.titles(state).values()
    alike = (it for it in names if slug(it).startswith(word) or one_slip_apart(word, slug(it)))
    return listed(alike, "or")


def _check_prerequisites(ctx: DecisionContext, who: int, talent: Prerequisites) -> None:
    rules, sheet = GAME.rules(ctx.state), GAME.sheet(ctx.state, who)
    name, god, learner = talent.name, talent.source.god, ctx.state.character(who).name
    if has_talent(sheet, rules, name) and not rules.talents.repeatable:
        ctx.refuse(
            "progeny.talent-twice",
            f"A talent is learned once, and {learner} already has {name}. Choose another.",
            ours=True,
            setting="progeny.talents.repeatable",
        )
    if god and (held := favor_with(sheet, god).segments) < talent.favor:
        ctx.refuse(
            "progeny.boon-favor",
            f"{name} needs {talent.favor} favor with {god}, and {learner} has {held}. "
            + (near_miss(ctx.state, "god", god) or "Choose a boon that needs less."),
        )
    if first := lacking(sheet, rules, talent):
        ctx.refuse("progeny.needs-talent", f"{learner} must learn {first} before {name}.")


def reward_talent(
    ctx: DecisionContext, who: int, name: str, source: Source, favor: int
) -> Iterator[Event]:
    """A cutscene's talent: learned if it is named, and owed if not."""
    name = name and whole_name(GAME.rules(ctx.state), name, [source])
    yield learn(ctx, who, name, source, favor) if name else TalentOwed(who, source)
    rules = GAME.rules(ctx.state)
    cycle = current_cycle(GAME.sheet(ctx.state, who), rules)
    if rules.cycle.counts_cutscene_talents and cycle.talents < rules.cycle.talents:
        yield from advance_cycle(ctx, who, talent=True)


class ClaimTalent(Command, frozen=True, tag="progeny.claim"):
    """Name a talent that a cutscene owes: the oldest, unless `handling` or `god` picks another.

    A defined talent picks for itself. For any other, `favor` is what a boon needs.
    """

    usage = "claim WHO TALENT"
    example = "claim tull Riposte"
    by_players = True

    who: Who
    talent: OwedTalent
    handling: WhichHandling = ""
    god: God = ""
    favor: int = 0

    @classmethod
    def offered(cls, state: State) -> bool:
        return any(sheet.owed for _, sheet in GAME.sheets(state))

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if self.handling and self.god:
            raise BadInput("A talent is of a handling or from a god, not both.")
        HANDLING.check(ctx.state, self.handling)
        rules, sheet = GAME.rules(ctx.state), GAME.sheet(ctx.state, self.who)
        whole = whole_name(rules, self.talent, sheet.owed)
        owed, talent = list(sheet.owed), defined(rules, whole)
        fitting = [s for s in owed if self._fits(s)]
        # One copied from paper could be of any kind, so it serves when no other does.
        blank = [s for s in owed if s == Source()]
        if talent and not (self.handling or self.god):
            fitting = [s for s in owed if same_source(s, talent.source)][:1] or blank or owed
        if not (fitting := fitting or blank):
            name = ctx.state.character(self.who).name
            raise Refusal(
                "progeny.nothing-owed",
                f"{name} is owed only {listed(describe(source, rules) for source in owed)}."
                if owed
                else f"{name} is owed no talent. In a scene, a breakthrough can give one.",
            )
        if len(set(fitting)) > 1:
            ctx.warn("This settles the oldest talent owed. handling= or god= picks another.")
        owed.remove(source := fitting[0])
        if source == Source():
            source = Source(
                handling=self.handling, god=self.god and favor_with(sheet, self.god).god
            )
        if self.favor and not (source.god or (talent and talent.source.god)):
            raise BadInput("favor= is what a boon needs, so it goes with god=.")
        yield learn(ctx, self.who, whole, source, self.favor)
        yield OwedTalentClaimed(self.who, tuple(owed))

    def _fits(self, source: Source) -> bool:
        if self.handling:
            return source.handling == self.handling
        if self.god:
            return slug(source.god) == slug(self.god)
        return bool(source.god or not self.favor)
