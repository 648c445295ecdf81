"""Initiative slots: turns that belong to a side, and that anyone of that side may take.

A secret character's slot is hidden, so each change is told as players see it and then in full.
"""

from collections.abc import Iterable, Iterator, Sequence

from ..core.events import Event
from ..core.ids import CharacterId
from ..core.ruleset import ruleset_of
from ..core.state import Names, Side, Slot, State, Turns
from ..core.subjects import Character


class SlotsSet(Event, frozen=True, tag="core.slots-set"):
    slots: tuple[Slot, ...]
    slot: int | None = None
    gone: tuple[CharacterId, ...] = ()

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return state.with_turns(slots=self.slots, slot=self.slot, gone=self.gone)

    def narrate(self, names: Names) -> str:
        if not self.slots:
            return "There are no initiative slots."
        sides = ", ".join(slot.side for slot in self.slots)
        return f"{'With secret slots' if self.secret else 'Initiative slots'}: {sides}."


class SlotOpened(Event, frozen=True, tag="core.slot-opened"):
    side: Side
    slot: int

    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return state.with_turns(slot=self.slot)

    def narrate(self, names: Names) -> str:
        return f"The next slot is {'secret, and ' * self.secret}for {_a(self.side)}."


class SlotMoved(Event, frozen=True, tag="core.slot-moved"):
    """Which slot is the present one, where the GM and the players count differently."""

    slot: int | None

    quiet = True
    recap_as = "aside"

    def evolve(self, state: State) -> State:
        return state.with_turns(slot=self.slot)

    def narrate(self, names: Names) -> str:
        return "The turn passes."


def _a(side: Side) -> str:
    return "a PC" if side == "PC" else "an NPC"


def side_of(character: Character) -> Side:
    return "NPC" if character.npc else "PC"


def open_side(turns: Turns) -> Side | None:
    """Whose the present slot is, until somebody takes it."""
    return None if turns.slot is None or turns.up is not None else turns.slots[turns.slot].side


def waiting(state: State, side: Side | None) -> list[int]:
    """Those of a side who could still take a slot in this round."""
    return [
        it.id
        for it in map(state.character, state.turns.order)
        if side_of(it) == side
        and it.id not in state.turns.gone
        and not (it.retired or it.offstage)
        and (not it.game or ruleset_of(state, it.game).takes_slots(it.sheet))
    ]


def with_slots(slots: Sequence[Slot], new: Iterable[Slot]) -> tuple[Slot, ...]:
    """Each new slot before the first that it beats, or else last. Players win a tie."""

    def strength(slot: Slot) -> tuple[tuple[int, ...], bool]:
        return slot.score, slot.side == "PC"

    found = list(slots)
    for slot in new:
        beaten = (n for n, it in enumerate(found) if it.score and strength(it) < strength(slot))
        found.insert(next(beaten, len(found)), slot)
    return tuple(found)


def _seen(state: State, slots: Sequence[Slot]) -> list[int]:
    """The places of the slots that players know of."""
    owners = (slot.owner for slot in slots)
    return [n for n, who in enumerate(owners) if who is None or not state.subjects[who].secret]


def set_slots(
    state: State,
    slots: Sequence[Slot],
    slot: int | None = None,
    gone: Sequence[int] = (),
    *,
    news: bool = True,
) -> Iterator[Event]:
    """Lay out the slots. Unless that is `news` to players, they get no event."""
    seen = _seen(state, slots)
    public = SlotsSet(
        tuple(slots[place] for place in seen),
        seen.index(slot) if slot in seen else None,
        tuple(who for who in gone if not state.subjects[who].secret),
    )
    if news:
        yield public
    if not news or public != SlotsSet(tuple(slots), slot, tuple(gone)):
        yield SlotsSet(tuple(slots), slot, tuple(gone), secret=True)


def open_slot(state: State, place: int) -> Iterator[Event]:
    side, seen = state.turns.slots[place].side, _seen(state, state.turns.slots)
    if place not in seen:
        yield from (SlotMoved(None), SlotOpened(side, place, secret=True))
        return
    yield SlotOpened(side, seen.index(place))
    if seen.index(place) != place:
        yield SlotMoved(place, secret=True)
