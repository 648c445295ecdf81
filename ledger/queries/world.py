"""The questions about the world that need its history, and not only its state.

Each gives a projection the entries that the index finds, and then those that it does not yet have.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from ...domain.core.field_types import SubjectField
from ...domain.core.names import slug
from ...domain.core.state import State
from ...projections import holdings
from ...projections.about import About, mentions
from ...projections.about import about as gather
from ...projections.narration import Step
from ...projections.search import Hit, Query
from ...projections.summaries import Summary, items_moved, summarize
from ...projections.terms import ITEM, Term, label, starting
from .reader import Reader

if TYPE_CHECKING:
    from ..history.index.search import Lookup

Point = str | int | None


def _brief(steps: Iterable[Step]) -> Iterator[Summary]:
    return (summarize(step, changes=False) for step in steps)


def _with_all(index: "Lookup", wanted: list[list[Term]]) -> list[set[int]]:
    """For each list of terms, the places of the entries that may have them all."""
    found = iter(index.having(*([term] for terms in wanted for term in terms)))
    return [
        set.intersection(*(next(found) for _ in terms)) if terms else {*range(1, index.length + 1)}
        for terms in wanted
    ]


def about(reader: Reader, subject: str, at: Point) -> About:
    end = reader.resolve(at)
    state, who = reader.state(end), subject_named(reader, subject, at)

    def question(index: "Lookup") -> About:
        found = index.read(_telling_of(index, state, who))
        return gather(chain(found, _brief(reader.steps(end, index.length))), state, who)

    return reader.ask(end, question)


def _telling_of(index: "Lookup", state: State, who: int) -> set[int]:
    it = state.subjects[who]
    scenes = [label("place", who), label("location", slug(it.name))]
    named, cast, set_here, told, stories = index.having(
        [label("named", who)],
        [label("who", who)],
        scenes,
        [label("has", "note"), label("has", "story")],
        [label("has", "story")],
    )
    called = [it.name, *filter(None, (each.named.get(who) for each in index.read(named)))]
    mentioned = _with_all(index, list(map(starting, mentions(state, it, called))))
    # Of the many entries that only name it, the first and the last are enough.
    ends = (
        next((each.length for each in index.read(cast, backwards=last) if who in each.cast), 0)
        for last in (False, True)
    )
    return {*named, *set_here, *(cast & told), *(stories & set().union(*mentioned)), *ends} - {0}


def where(reader: Reader, item: str, at: Point) -> holdings.Whereabouts:
    end = reader.resolve(at)

    def question(index: "Lookup") -> holdings.Whereabouts:
        names = [it.removeprefix(ITEM) for it in index.vocabulary() if it.startswith(ITEM)]
        [places] = index.having(label("item", slug(it)) for it in names if slug(item) in slug(it))
        rest = _brief(step for step in reader.steps(end, index.length) if any(items_moved(step)))
        return holdings.where(chain(index.read(places), rest), reader.state(end), item, names)

    return reader.ask(end, question)


def find(reader: Reader, words: str, at: Point) -> list[Hit]:
    end = reader.resolve(at)
    wanted = list(map(starting, Query(words).words))

    def question(index: "Lookup") -> list[Hit]:
        query = Query(words)
        query.judge(_brief(reader.steps(end, index.length)))
        counts = Counter(chain.from_iterable(_with_all(index, wanted)))
        for count in sorted(set(counts.values()), reverse=True):
            if count >= query.most:
                query.judge(index.read(at for at, it in counts.items() if it == count))
        return query.hits()

    return reader.ask(end, question)


def subject_named(reader: Reader, word: str, at: Point = None) -> int:
    scope = reader.scope(reader.resolve(at))
    who = SubjectField().parse(word, scope)
    assert who is not None
    return who
