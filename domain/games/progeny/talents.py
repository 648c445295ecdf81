"""Domain, weapon and boon talents: learning one, and claiming one that a cutscene owes."""

from collections.abc import Iterator

from ...core.commands import Command, DecisionContext, at_least
from ...core.errors import BadInput, Refusal
from ...core.events import Event
from ...core.field_types import NewName, Who
from ...core.names import listed, slug
from ...core.state import Names, State
from .cycle import advance_cycle, current_cycle
from .favor import favor_with
from .rules import Rules, title
from .state import GAME, Source, Talent
from .terms import HANDLING, God, WhichHandling


def describe(source: Source, rules: Rules) -> str:
    """`a boon from Apollo`."""
    if source.god:
        return f"a boon from {source.god}"
    if source.handling:
        return f"a talent of {title(rules.handlings, source.handling)} handling"
    return f"a talent of the {source.domain} domain" if source.domain else "a talent"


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
    """A talent that the character lacks. `favor` is what a boon needs."""
    sheet, learner = GAME.sheet(ctx.state, who), ctx.state.character(who).name
    at_least(0, favor, "The favor that a boon needs")
    known = any(slug(talent.name) == slug(name) for talent in sheet.talents)
    if known and not GAME.rules(ctx.state).talents.repeatable:
        ctx.refuse(
            "progeny.talent-twice",
            f"A talent is learned once, and {learner} already has {name}. Choose another.",
            ours=True,
            setting="progeny.talents.repeatable",
        )
    if source.god and (held := favor_with(sheet, source.god).segments) < favor:
        ctx.refuse(
            "progeny.boon-favor",
            f"{name} needs {favor} favor with {source.god}, and {learner} has {held}. "
            "Choose a boon that needs less.",
        )
    return TalentLearned(who, Talent(name, source))


def reward_talent(
    ctx: DecisionContext, who: int, name: str, source: Source, favor: int
) -> Iterator[Event]:
    """A cutscene's talent: learned if it is named, and owed if not."""
    yield learn(ctx, who, name, source, favor) if name else TalentOwed(who, source)
    rules = GAME.rules(ctx.state)
    cycle = current_cycle(GAME.sheet(ctx.state, who), rules)
    if rules.cycle.counts_cutscene_talents and cycle.talents < rules.cycle.talents:
        yield from advance_cycle(ctx, who, talent=True)


class ClaimTalent(Command, frozen=True, tag="progeny.claim"):
    """Name a talent that a cutscene owes: the oldest, unless `handling` or `god` picks another.

    `favor` is what a boon needs.
    """

    usage = "claim WHO TALENT"
    example = "claim tull Riposte"
    by_players = True

    who: Who
    talent: NewName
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
        sheet = GAME.sheet(ctx.state, self.who)
        owed = list(sheet.owed)
        # One copied from paper could be of any kind, so it serves when no other does.
        fitting = [s for s in owed if self._fits(s)] or [s for s in owed if s == Source()]
        if not fitting:
            rules, name = GAME.rules(ctx.state), ctx.state.character(self.who).name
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
        if self.favor and not source.god:
            raise BadInput("favor= is what a boon needs, so it goes with god=.")
        yield learn(ctx, self.who, self.talent, source, self.favor)
        yield OwedTalentClaimed(self.who, tuple(owed))

    def _fits(self, source: Source) -> bool:
        if self.handling:
            return source.handling == self.handling
        if self.god:
            return slug(source.god) == slug(self.god)
        return bool(source.god or not self.favor)
