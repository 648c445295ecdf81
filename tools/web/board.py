"""What the table shows besides sheets: the turn order, the stashes, and the latest entries."""

from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...domain.common.turn_order import open_to
from ...domain.core.ruleset import ruleset_of
from ...domain.core.state import State
from ...domain.core.subjects import Subject
from ...ledger.queries.reader import LATEST, Reader
from ...projections.narration import Narration, Step, narrate
from ...projections.rolls import ShownRoll, brief, roll_of
from .served_campaign import ServedCampaign

_MOST_STASHES = 2  # the rest are on the World page
_LONG_ORDER = 60  # letters, counting the space around each name
_MOST_KEPT = 1000


class TurnPlace(NamedTuple):
    """A character or a slot in the turn order."""

    label: str
    now: bool
    past: bool  # in this round, or for good
    secret: bool


class FeedItem(NamedTuple):
    entry: Narration
    brief: str
    roll: ShownRoll | None


_feed_items: WeakKeyDictionary[ServedCampaign, dict[object, FeedItem]] = WeakKeyDictionary()


def is_down(state: State, character: Subject) -> bool:
    return bool(character.game) and not ruleset_of(state, character.game).takes_slots(
        character.sheet
    )


def turn_order(state: State) -> list[TurnPlace]:
    """A long order starts just before the present turn, which would else be out of view."""
    places = _places(state)
    now = next((n for n, it in enumerate(places) if it.now), 0)
    width = sum(min(len(it.label), 9) + 3 for it in places)
    return places[max(0, now - 1) :] if width > _LONG_ORDER else places


def _places(state: State) -> list[TurnPlace]:
    turns, cast = state.turns, state.subjects
    if not turns.round:
        return []
    if turns.slots:
        return [
            TurnPlace(
                cast[turns.up].name if n == turns.slot and turns.up is not None else slot.side,
                now=n == turns.slot,
                past=n < (turns.slot or 0),
                secret=slot.owner is not None and cast[slot.owner].secret,
            )
            for n, slot in enumerate(turns.slots)
        ]
    up = turns.order.index(turns.up) if turns.up in turns.order else 0
    return [
        TurnPlace(it.name, it.id == turns.up, n < up or is_down(state, it), it.secret)
        for n, it in enumerate(cast[who] for who in turns.order)
        if not (it.retired or it.offstage)
    ]


def standing(state: State) -> dict[str, str]:
    """`up` for whose turn it is, `next` for who may take the open slot, `down` for the fallen."""
    found = {it.name: "down" for it in state.on_stage() if is_down(state, it)}
    found |= {state.subjects[who].name: "next" for who in open_to(state)}
    return found | ({} if state.turns.up is None else {state.subjects[state.turns.up].name: "up"})


def stashes(state: State) -> list[Subject]:
    others = map(state.subjects.__getitem__, state.subjects.others)
    found = (it for it in others if it.kind == "stash" and not (it.retired or it.secret))
    return [it for it in found if it.meters or it.items][:_MOST_STASHES]


def latest(campaign: ServedCampaign, reader: Reader) -> list[FeedItem]:
    """Newest first. Each is told once for a view: a position always has the same line behind it."""
    known = _feed_items.setdefault(campaign, {})
    if len(known) > _MOST_KEPT:
        known.clear()
    keys = [(reader.access.audience, at) for at, _ in islice(reader.backwards(), LATEST)]
    new = max((count for count, key in enumerate(keys, 1) if key not in known), default=0)
    known |= zip(keys, map(_feed_item, reversed(reader.latest(new))), strict=False)
    return [known[key] for key in keys]


def _feed_item(step: Step) -> FeedItem:
    return FeedItem(narrate(step), brief(step), roll_of(step))
