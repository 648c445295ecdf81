"""The three talents open to everyone: Life Line, Capacity Floor and Expertise."""

from collections.abc import Iterator

from ...core.commands import DecisionContext, at_least
from ...core.errors import Refusal
from ...core.events import Event
from ...core.field_types import Who
from ...core.names import counted, listed, sentence
from ...core.state import Names, State
from .actions import pair
from .breakthroughs import Breakthrough
from .capacities import CapacityChanged, minimum_reached, with_capacity
from .rules import Rules, title
from .state import GAME, Sheet
from .terms import ACTION, CAPACITY, WhichAction, WhichCapacity
from .wounds import LifeLinesGained


class FloorRaised(Event, frozen=True, tag="progeny.floor-raised"):
    who: Who
    capacity: str
    min: int

    highlight = True

    def evolve(self, state: State) -> State:
        return with_capacity(state, self.who, self.capacity, min=self.min)

    def narrate(self, names: Names) -> str:
        capacity = CAPACITY.title(names, self.capacity)
        return f"{names(self.who)}'s minimum {capacity} rises to {self.min}."

    def growth(self, names: Names) -> str:
        return f"minimum {CAPACITY.title(names, self.capacity)} {self.min}"


class ExpertiseGained(Event, frozen=True, tag="progeny.expertise-gained"):
    who: Who
    action: str

    highlight = True

    def evolve(self, state: State) -> State:
        expertise = GAME.sheet(state, self.who).expertise
        return GAME.with_sheet(state, self.who, expertise=(*expertise, self.action))

    def narrate(self, names: Names) -> str:
        return sentence(f"{names(self.who)} gains Expertise in {ACTION.title(names, self.action)}")

    def growth(self, names: Names) -> str:
        return f"Expertise in {ACTION.title(names, self.action)}"


def open_to_expertise(expertise: tuple[str, ...], rules: Rules) -> list[str]:
    """The primary capacities that could take one more."""
    most = rules.talents.expertise_per_capacity
    primary = [key for key, capacity in rules.capacities.items() if capacity.primary]
    # One copied from paper may be of an action not yet paired, and still fills some place.
    if len(expertise) >= most * len(primary):
        return []
    taken = [rules.capacity_of(action) for action in expertise]
    return [key for key in primary if taken.count(key) < most]


def check_expertise(
    ctx: DecisionContext, held: tuple[str, ...], action: str, capacity: str
) -> None:
    """Refuse one more beside those `held`. The capacity may be unknown, and then is empty."""
    rules = GAME.rules(ctx.state)
    free = open_to_expertise(held, rules)
    if not free or (capacity and capacity not in free):
        places = listed((title(rules.capacities, key) for key in free), "or")
        ctx.refuse(
            "progeny.expertise-limit",
            f"A character has {rules.talents.expertise_per_capacity} Expertise for each primary "
            f"capacity, which leaves no room for {title(rules.actions, action)}. "
            + (f"There is room for an action of {places}." if free else "Every place is taken."),
        )


class LifeLine(Breakthrough, frozen=True, tag="progeny.breakthrough-life-line"):
    """Gain a life line, as a talent."""

    usage = "breakthrough WHO life-line"
    example = "breakthrough oke life-line -- Oke gets up again."

    def grow(self, ctx: DecisionContext, sheet: Sheet) -> Iterator[Event]:
        if sheet.life_lines >= (most := GAME.rules(ctx.state).life_lines.max):
            ctx.refuse(
                "progeny.life-line-limit",
                f"A character has {counted(most, 'life line')} at most, and "
                f"{ctx.state.character(self.who).name} has {sheet.life_lines}. "
                "Choose another talent.",
            )
        yield LifeLinesGained(self.who, 1, sheet.life_lines + 1)


class CapacityFloor(Breakthrough, frozen=True, tag="progeny.breakthrough-floor"):
    """Raise a capacity's minimum by 1 or 2, as a talent. The score rises to meet it."""

    usage = "breakthrough WHO floor CAPACITY AMOUNT"
    example = "breakthrough mara floor wit 2 -- Nothing will rattle her like that again."

    capacity: WhichCapacity
    amount: int

    def grow(self, ctx: DecisionContext, sheet: Sheet) -> Iterator[Event]:
        CAPACITY.check(ctx.state, self.capacity)
        at_least(1, self.amount, "The rise of a Capacity Floor")
        if self.amount > (most := GAME.rules(ctx.state).talents.floor_max):
            ctx.refuse(
                "progeny.floor-step",
                f"Capacity Floor raises a minimum by {most} at most, not {self.amount}.",
            )
        was = sheet.capacity(self.capacity)
        if (floor := was.min + self.amount) > was.max:
            room = was.max - was.min
            ctx.refuse(
                "progeny.floor-limit",
                f"A minimum cannot pass the maximum, and {ctx.state.character(self.who).name}'s "
                f"{CAPACITY.title(ctx.state, self.capacity)} runs from {was.min} to {was.max}. "
                + (f"It can rise by {room}." if room > 0 else "Choose another capacity."),
            )
        yield FloorRaised(self.who, self.capacity, floor)
        if was.score < floor:
            yield CapacityChanged(self.who, self.capacity, floor - was.score, floor)
        if was.min < was.score <= floor:
            yield minimum_reached(ctx, self.who, self.capacity)


class Expertise(Breakthrough, frozen=True, tag="progeny.breakthrough-expertise"):
    """Make an action's luck its rating + 3, as a talent. One for each primary capacity.

    `capacity` is needed only if the action has not been paired with one yet.
    """

    usage = "breakthrough WHO expertise ACTION"
    example = "breakthrough tull expertise clash capacity=vigor -- The old drill comes back."

    action: WhichAction
    capacity: WhichCapacity = ""

    def grow(self, ctx: DecisionContext, sheet: Sheet) -> Iterator[Event]:
        ACTION.check(ctx.state, self.action)
        CAPACITY.check(ctx.state, self.capacity)
        action = ACTION.title(ctx.state, self.action)
        if self.action in sheet.expertise:
            name = ctx.state.character(self.who).name
            raise Refusal("progeny.expertise-twice", f"{name} already has Expertise in {action}.")
        if self.capacity:
            yield from pair(ctx, self.action, self.capacity)
        capacity = GAME.rules(ctx.state).capacity_of(self.action)
        if not capacity:
            raise Refusal(
                "progeny.unpaired",
                f"Expertise is limited by capacity, and the table has not yet said which one "
                f"{action} belongs to. Add capacity=NAME, and it is kept for the campaign.",
            )
        check_expertise(ctx, sheet.expertise, self.action, capacity)
        yield ExpertiseGained(self.who, self.action)
