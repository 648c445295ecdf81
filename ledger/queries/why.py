"""Why a value is what it is: every entry that changed it."""

from ...projections.values import find_key, no_path
from ...projections.why import Why, former_key, why
from ..journal.rows import Position
from .reader import Reader


def explain(reader: Reader, path: str, end: Position | None = None) -> Why:
    state = reader.state(end)
    key = find_key(state, path) or former_key(reader.steps(end), path)
    if key is None:
        raise no_path(state, path)
    return why(reader.steps(end), key, state)
