"""Who has what: an item's holders and its trail, and the balance of a meter."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from ..domain.common.giving import ItemGiven
from ..domain.common.items import ItemGained, ItemLost, ItemReceived, ItemUsed, StackChanged
from ..domain.core.ids import age
from ..domain.core.names import match, slug
from ..domain.core.state import Names, State
from ..domain.core.subjects import Subject
from .narration import Step
from .search import Hit, hit


class Holding(Struct, frozen=True):
    name: str  # the holder's
    kind: str
    amount: int
    secret: bool  # players do not see it


class Whereabouts(Struct, frozen=True):
    item: str
    holders: tuple[Holding, ...]
    total: int
    trail: tuple[Hit, ...]  # each entry that made, moved, used or lost some


class Balance(Struct, frozen=True):
    meter: str
    holders: tuple[Holding, ...]
    total: int
    party: int  # of the total, what the players' characters and the stashes hold


def _holding(holder: Subject, amount: int, *, secret: bool = False) -> Holding:
    name = f"{holder.name} (retired)" if holder.retired else holder.name
    return Holding(name, holder.kind, amount, secret or holder.secret or holder.veiled)


def _in_party(holder: Subject) -> bool:
    return not (holder.retired or holder.secret) and bool(holder.seat or holder.kind == "stash")


def _holders(state: State) -> list[Subject]:
    return sorted(state.subjects.values(), key=lambda each: (not _in_party(each), age(each.id)))


def _items_moved(step: Step) -> Iterator[str]:
    for event in step.entry.events:
        if isinstance(event, ItemGained | ItemGiven | ItemUsed):
            yield event.name
        elif isinstance(event, ItemReceived):
            yield event.whole.name
        elif isinstance(event, StackChanged | ItemLost):
            yield Names(step.after, step.before)(event.item)


def where(steps: Iterable[Step], state: State, word: str) -> Whereabouts:
    """`state` is the one after the last step. An item that is gone still has its trail."""
    holders = _holders(state)
    names = {slug(item.name): item.name for each in holders for item in each.items.values()}
    trails: dict[str, list[Hit]] = {}
    for step in steps:
        for key, name in {slug(name): name for name in _items_moved(step)}.items():
            names.setdefault(key, name)
            if slug(word) in key:
                trails.setdefault(key, []).append(hit(step))
    wanted = match(word, names, "item", any_word=True)
    held = tuple(
        _holding(each, item.count)
        for each in holders
        for item in each.items.values()
        if slug(item.name) == wanted
    )
    total = sum(each.amount for each in held)
    return Whereabouts(names[wanted], held, total, tuple(trails.get(wanted, ())))


def balances(state: State, word: str = "") -> tuple[Balance, ...]:
    """One meter or, with no word, each that someone has with no maximum, as money is."""
    holders = _holders(state)
    meters = [pair for each in holders for pair in each.meters.items()]
    names = {key: meter.name for key, meter in reversed(meters)}
    if word:
        keys = [match(word, names, "meter")]
    else:
        keys = list(dict.fromkeys(key for key, meter in meters if meter.max is None))
    found = []
    for key in keys:
        held = [(each, each.meters[key]) for each in holders if key in each.meters]
        rows = tuple(_holding(each, meter.value, secret=meter.secret) for each, meter in held)
        party = sum(meter.value for each, meter in held if _in_party(each))
        found.append(Balance(names[key], rows, sum(row.amount for row in rows), party))
    return tuple(found)
