"""Why a value is what it is: every entry that changed it. No game needs code for this."""

from collections.abc import Iterable

from msgspec import Struct

from ..domain.core.names import slug
from ..domain.core.state import Names, State
from ..domain.core.values import Key
from .changes import change, differences
from .narration import Step, iso_time, sentences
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


def why(steps: Iterable[Step], key: Key, state: State) -> Why:
    """`state` is the one after the last step."""
    causes, named = [], Names(state)
    for step in steps:
        for difference in differences(step.before, step.after, only=key[0]):
            if difference[0] == key:
                entry, story = step.entry, step.after.story
                found = change(difference, step.before, step.after)
                named = Names(state, step.after, step.before)
                causes.append(
                    Cause(
                        entry.number,
                        entry.by,
                        iso_time(entry.time),
                        story.session,
                        story.scene,
                        story.scene_title,
                        story.phase,
                        sentences(step),
                        entry.command.story,
                        found.before,
                        found.after,
                    )
                )
    value = values_of(state, key[0]).get(key[1:])
    return Why(path_of(key, named), None if value is None else plain(value, named), tuple(causes))


def former_key(steps: Iterable[Step], path: str) -> Key | None:
    """The key of a value that is gone, such as a removed clock's, by its full path."""
    wanted, found = ".".join(map(slug, path.split("."))), None
    for step in steps:
        for key, _, after in differences(step.before, step.after):
            if after is None and path_of(key, Names(step.before)) == wanted:
                found = key
    return found
