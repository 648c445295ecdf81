"""A summary: all that the questions need to know of an entry, without the states around it."""

from collections.abc import Iterator

from msgspec import Struct

from ..domain.common.giving import ItemGiven
from ..domain.common.items import ItemGained, ItemLost, ItemReceived, ItemUsed, StackChanged
from ..domain.common.lore import Described
from ..domain.common.notes import NoteWritten
from ..domain.common.revelations import EntryRevealed
from ..domain.common.scenes import SceneStarted
from ..domain.core.names import slug
from ..domain.core.state import Names
from ..domain.core.values import Key
from ..domain.core.verbs import tag_of
from .changes import Change, change, differences, roll_differences
from .narration import Narration, Step, cast, narrate


class Summary(Struct, frozen=True, array_like=True):
    length: int  # its place on the line
    told: Narration
    scene_title: str
    phase: str
    date: str
    cast: list[int]
    tags: list[str]  # of its events
    note: bool
    described: list[int]  # the subjects whose description its story is
    location: str  # as a slug, if it starts a scene
    place: int | None  # the one that this location then named
    items: list[str]  # the names of those that it made, moved, used or lost
    named: dict[int, str]  # each subject that it added or renamed
    keys: list[str]  # the `key_text` of each of `changes`
    unlisted: list[Change]  # those that only `why` tells

    def changes(self) -> Iterator[tuple[str, Change]]:
        return zip(self.keys, (*self.told.changes, *self.unlisted), strict=True)


def key_text(key: Key) -> str:
    return repr(key)


def items_moved(step: Step) -> Iterator[str]:
    for event in step.entry.events:
        if isinstance(event, ItemGained | ItemGiven | ItemUsed):
            yield event.name
        elif isinstance(event, ItemReceived):
            yield event.whole.name
        elif isinstance(event, StackChanged | ItemLost):
            yield Names(step.after, step.before)(event.item)


def summarize(step: Step, *, changes: bool = True) -> Summary:
    """It is much quicker without the changes."""
    entry, before, after, length = step
    listed = list(differences(before, after)) if changes else []
    unlisted = list(roll_differences(before, after)) if changes else []
    location = next((it.location for it in entry.events if isinstance(it, SceneStarted)), "")
    meant = after.subjects.matching(location, ["place"]) if location else []
    old, new, story = before.subjects, after.subjects, after.story
    return Summary(
        length,
        narrate(step, tuple(change(it, before, after) for it in listed)),
        story.scene_title,
        story.phase,
        story.date,
        cast(entry),
        [tag_of(type(event)) for event in entry.events],
        isinstance(entry.events[0], NoteWritten | EntryRevealed),
        [event.who for event in entry.events if isinstance(event, Described)],
        slug(location),
        meant[0].id if len(meant) == 1 else None,
        list(items_moved(step)),
        {} if old.ids is new.ids else dict(_new_names(step)),
        [key_text(key) for key, _, _ in (*listed, *unlisted)],
        [change(it, before, after) for it in unlisted],
    )


def _new_names(step: Step) -> Iterator[tuple[int, str]]:
    old, new = step.before.subjects, step.after.subjects
    for who in new.unshared(old):
        if (now := new.get(who)) and not ((was := old.get(who)) and was.name == now.name):
            yield who, now.name
