"""Why a value is what it is: every entry that changed it. No game needs code for this."""

from collections.abc import Iterable
from itertools import chain

from msgspec import Struct

from ..domain.core.names import slug
from ..domain.core.state import Names, State
from ..domain.core.values import Key
from .changes import differences, roll_differences
from .narration import Step
from .summaries import Summary, key_text
from .values import Plain, path_of, plain, values_of


class Cause(Struct, frozen=True):
    number: int
    by: str
    time: str
    session: int
    scene: int
    scene_title: str
    phase: str
    text: str
    story: str
    before: Plain | None
    after: Plain | None


class Why(Struct, frozen=True):
    path: str
    value: Plain | None
    causes: tuple[Cause, ...]


def touches(step: Step, key: Key) -> bool:
    before, after = step.before, step.after
    found = chain(differences(before, after, only=key[0]), roll_differences(before, after))
    return any(it[0] == key for it in found)


def causes(summaries: Iterable[Summary], key: Key) -> dict[int, Cause]:
    """By their places on the line."""
    wanted = key_text(key)
    return {
        it.length: Cause(
            it.told.number,
            it.told.by,
            it.told.time,
            it.told.session,
            it.told.scene,
            it.scene_title,
            it.phase,
            it.told.text,
            it.told.story,
            change.before,
            change.after,
        )
        for it in summaries
        for changed, change in it.changes()
        if changed == wanted
    }


def why(found: Iterable[Cause], key: Key, state: State, last: Step | None = None) -> Why:
    """`last` is the last cause's step, which still knows the names of things that are gone."""
    names = Names(state, last.after, last.before) if last else Names(state)
    value = values_of(state, key[0]).get(key[1:])
    return Why(path_of(key, names), None if value is None else plain(value, names), tuple(found))


def full_path(path: str) -> str:
    return ".".join(map(slug, path.split(".")))


def former_key(steps: Iterable[Step], path: str) -> Key | None:
    """The key of a value that is gone, such as a removed clock's, by its full path."""
    wanted, found = full_path(path), None
    for _, before, after, _ in steps:
        for key, _, value in differences(before, after):
            if value is None and path_of(key, Names(before)) == wanted:
                found = key
    return found
