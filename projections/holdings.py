"""Who has what: an item's holders and its trail, and the balance of a meter."""

from collections.abc import Iterable

from msgspec import Struct

from ..domain.core.ids import age
from ..domain.core.names import match, slug
from ..domain.core.state import State
from ..domain.core.subjects import Subject
from .search import Hit, hit
from .summaries import Summary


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


def where(
    summaries: Iterable[Summary], state: State, word: str, earlier: Iterable[str] = ()
) -> Whereabouts:
    """An item that is gone still has its trail. `earlier` names those in summaries left out."""
    holders = _holders(state)
    names = {slug(item.name): item.name for each in holders for item in each.items.values()}
    for name in earlier:
        names.setdefault(slug(name), name)
    trails: dict[str, list[Hit]] = {}
    for it in summaries:
        for key, name in {slug(name): name for name in it.items}.items():
            names.setdefault(key, name)
            if slug(word) in key:
                trails.setdefault(key, []).append(hit(it))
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
