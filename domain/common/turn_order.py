"""Initiative order for any game: whose turn it is, and how the turn or a slot passes on."""

from collections.abc import Iterator, Sequence

from ..core.commands import DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.names import listed
from ..core.ruleset import ruleset_of
from ..core.state import Names, Slot, State
from ..core.values import Stat
from .scenes import EncounterStarted
from .slots import open_side, open_slot, set_slots, waiting, with_slots
from .stage import bring_on
from .turn_events import (
    InitiativeJoined,
    turn_events,
)


def turn_stats(state: State, note: str = "") -> Iterator[Stat]:
    """The order and whose turn it is, for the table's panel. `note` says more of the turn."""
    turns, names = state.turns, Names(state)
    if turns.round:
        sides = [f"[{it.side}]" if n == turns.slot else it.side for n, it in enumerate(turns.slots)]
        order = ", ".join(sides or map(names, turns.order))
        yield Stat("Initiative", f"Round {turns.round}", order, ("initiative",), glance=True)
    if turns.up is not None:
        yield Stat("Initiative", "Turn", names(turns.up), ("turn",), glance=True, note=note)
    elif side := open_side(turns):
        # Players cannot tell whether a veiled character is able to act.
        known = (it for it in map(state.character, open_to(state)) if it.game or not it.veiled)
        note = listed((it.name for it in known), "or")
        yield Stat("Initiative", "Turn", side, ("turn",), glance=True, note=note)


def open_to(state: State) -> list[int]:
    """Those who could take the present slot."""
    return waiting(state, open_side(state.turns))


def announce(state: State, order: tuple[int, ...]) -> Iterator[Event]:
    """The order and any slots again, once a character in them is no longer secret."""
    yield from set_order(state, order)
    if state.turns.slots:
        yield from set_slots(state, state.turns.slots, state.turns.slot, state.turns.gone)


def set_order(state: State, order: tuple[int, ...]) -> Iterator[Event]:
    """The order as players may know it and then, if it holds secrets, the whole of it."""
    public = tuple(who for who in order if not state.subjects[who].secret)
    yield turn_events(state).order(public)
    if public != order:
        yield turn_events(state).order(order)


def give_turn(ctx: DecisionContext, who: int) -> Iterator[Event]:
    character = ctx.state.character(who)
    if character.game:
        ruleset_of(ctx.state, character.game).warn_of_turn(ctx, who)
    if character.secret and not ctx.state.turns.slots:
        yield turn_events(ctx.state).passed()
    yield turn_events(ctx.state).taken(who)


def able(state: State, order: Sequence[int]) -> list[int]:
    """Those of `order` who can take a turn."""
    return [
        it.id
        for it in map(state.character, order)
        if not (it.retired or it.offstage)
        and (not it.game or ruleset_of(state, it.game).takes_turns(it.sheet))
    ]


def pass_turn(ctx: DecisionContext, later: Sequence[int]) -> Iterator[Event]:
    """Give the turn to the first of `later` who can take it, or else start a new round."""
    state = ctx.state
    if not (ready := able(state, later)):
        yield turn_events(state).round(state.turns.round + 1)
        ready = able(state, state.turns.order)
    yield from give_turn(ctx, ready[0])


def _first_slot(state: State, start: int) -> int | None:
    """The first slot from `start` on that somebody can take."""
    slots = state.turns.slots
    return next((n for n in range(start, len(slots)) if waiting(state, slots[n].side)), None)


def _open_slot(ctx: DecisionContext, start: int) -> Iterator[Event]:
    if (place := _first_slot(ctx.state, start)) is None:
        raise Refusal("core.no-initiative", "Nobody can take a slot. To end a fight: encounter end")
    yield from open_slot(ctx.state, place)
    yield turn_events(ctx.state).passed()


def pass_slot(ctx: DecisionContext) -> Iterator[Event]:
    """Open the next slot that somebody can take, in this round or else in a new one."""
    turns = ctx.state.turns
    start = 0 if turns.slot is None else turns.slot + 1
    if _first_slot(ctx.state, start) is None:
        yield turn_events(ctx.state).round(turns.round + 1)
        start = 0
        # The slots of those who left go only now, so that nobody loses a turn in mid-round.
        if left := {slot.owner for slot in turns.slots} - {None, *turns.order}:
            news = not all(ctx.state.subjects[who].secret for who in left if who is not None)
            kept = [slot for slot in turns.slots if slot.owner not in left]
            yield from set_slots(ctx.state, kept, news=news)
    yield from _open_slot(ctx, start)


def begin(ctx: DecisionContext, order: tuple[int, ...]) -> Iterator[Event]:
    state = ctx.state
    yield from bring_on(state, order)
    if not state.story.in_encounter:
        yield EncounterStarted(state.story.encounter + 1)
    yield turn_events(state).round(1)


def start_slots(
    ctx: DecisionContext, slots: Sequence[Slot], order: tuple[int, ...]
) -> Iterator[Event]:
    """Start a fight between the characters in `order`, and open its first slot."""
    yield from set_slots(ctx.state, slots)
    yield from set_order(ctx.state, order)
    yield from begin(ctx, order)
    yield from _open_slot(ctx, 0)


def join(ctx: DecisionContext, newcomers: Sequence[int], order: tuple[int, ...]) -> Iterator[Event]:
    state = ctx.state
    # Known characters first, since the first event decides whether the entry is secret.
    yield from map(InitiativeJoined, sorted(newcomers, key=lambda who: state.subjects[who].secret))
    yield from bring_on(state, newcomers)
    if all(state.character(who).secret for who in newcomers):
        yield turn_events(state).order(order)  # alone, so that players see no entry at all
    else:
        yield from set_order(state, order)


def join_slots(
    ctx: DecisionContext, new: Sequence[Slot], place: int | None = None
) -> Iterator[Event]:
    """Add the owners of some slots to a fight. Without a `place`, each goes by its score."""
    turns = ctx.state.turns
    newcomers = [slot.owner for slot in new if slot.owner is not None]
    yield from join(ctx, newcomers, (*turns.order, *newcomers))
    # One who left in this round still has their slot.
    new = [slot for slot in new if all(slot.owner != it.owner for it in turns.slots)]
    slots = with_slots(turns.slots, new)
    if place is not None:
        slots = (*turns.slots[:place], *new, *turns.slots[place:])
    earlier = [n for n, slot in enumerate(slots) if slot not in new]
    present = None if turns.slot is None else earlier[turns.slot]
    news = not all(ctx.state.character(who).secret for who in newcomers)
    yield from set_slots(ctx.state, slots, present, turns.gone, news=news)
    # Until somebody has acted, a better roll still goes first.
    if news and turns.round == 1 and not turns.gone and _first_slot(ctx.state, 0) != present:
        yield from _open_slot(ctx, 0)


def claim_slot(ctx: DecisionContext, who: int) -> Iterator[Event]:
    """Give a character the slot that is open. One who was not in the fight joins it."""
    turns, name = ctx.state.turns, ctx.state.character(who).name
    if who in turns.gone:
        ctx.refuse(
            "core.one-slot", f"Each takes one slot a round, and {name} has had one in this round."
        )
    if who not in turns.order:
        ctx.warn(f"{name} joins without a slot of their own. initiative add would bring one.")
        yield from join(ctx, [who], (*turns.order, who))
    yield from bring_on(ctx.state, [who])
    yield from give_turn(ctx, who)


def check_once_each(state: State, order: Sequence[int]) -> None:
    if twice := {state.character(who).name for who in order if order.count(who) > 1}:
        raise BadInput(f"Each has one place in the order: name {listed(sorted(twice))} once.")
