"""Why a value is what it is: every entry that changed it."""

from itertools import chain
from typing import TYPE_CHECKING

from ...domain.core.values import Key
from ...projections.narration import Step
from ...projections.summaries import key_text, summarize
from ...projections.terms import label
from ...projections.values import find_key, no_path, values_of
from ...projections.why import Cause, Why, causes, former_key, full_path, touches, why
from ..journal.rows import Position
from .reader import Reader

if TYPE_CHECKING:
    from ..history.index.search import Lookup


def explain(reader: Reader, path: str, end: Position | None = None) -> Why:
    end = end or reader.head
    state = reader.state(end)
    key = find_key(state, path) or reader.ask(end, lambda it: _former_key(reader, end, path, it))
    if key is None:
        raise no_path(state, path)

    def question(index: "Lookup") -> dict[int, Cause]:
        [places] = index.having([label("key", key_text(key))])
        rest = (summarize(it) for it in reader.steps(end, index.length) if touches(it, key))
        return causes(chain(index.read(places), rest), key)

    found = reader.ask(end, question)
    gone = found and key[1:] not in values_of(state, key[0])
    return why(found.values(), key, state, _step(reader, end, max(found)) if gone else None)


def _step(reader: Reader, end: Position, length: int) -> Step:
    return reader.step(reader.shortened(end, length))


def _former_key(reader: Reader, end: Position, path: str, index: "Lookup") -> Key | None:
    if key := former_key(reader.steps(end, index.length), path):
        return key
    [places] = index.having([label("gone", full_path(path))])
    steps = (_step(reader, end, it.length) for it in index.read(places, backwards=True))
    return next(filter(None, (former_key([step], path) for step in steps)), None)
