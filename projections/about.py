"""All that is known of one subject: its sheet, its links, and the entries that tell of it."""

import re
from collections.abc import Iterable

from msgspec import Struct

from ..domain.common.lore import Described
from ..domain.common.notes import NoteWritten
from ..domain.common.revelations import EntryRevealed
from ..domain.common.scenes import SceneStarted
from ..domain.core.names import fold, slug
from ..domain.core.state import Names, State
from ..domain.core.subjects import Subject
from .agenda import Dated, dated, soonest_first
from .narration import Step, cast
from .search import Hit, hit, whole_word
from .sheets import Sheet, sheet

_SHORTEST_NICKNAME = 4  # letters, so that "The" and "Old" name nobody


class About(Struct, frozen=True):
    sheet: Sheet  # its description, facts and holdings
    former_names: tuple[str, ...]
    inside: tuple[str, ...]  # the places that a place is in, nearest first
    places: tuple[str, ...]  # those in it
    dated: Dated | None  # of a thread or an occasion
    threads: tuple[Dated, ...]  # those about it
    clocks: tuple[str, ...]  # those for it
    scenes: tuple[Hit, ...]  # those set in a place
    notes: tuple[Hit, ...]
    stories: tuple[Hit, ...]  # other entries with a story, that name it or mention it
    first_seen: Hit | None
    last_seen: Hit | None


def about(steps: Iterable[Step], state: State, who: int) -> About:
    """`state` is the one after the last step."""
    it, names = state.subjects[who], Names(state)
    called = {it.name: None}
    mention = _mention(state, it, called)
    scenes, notes, stories, seen = list[Hit](), list[Hit](), list[Hit](), list[Step]()
    for step in steps:
        then, entry = step.after.subjects.get(who), step.entry
        if then and then.name not in called:
            called[then.name] = None
            mention = _mention(state, it, called)
        named, here = who in cast(entry), it.kind == "place" and _set_in(step, it)
        if named or here:
            seen[1:] = [step]
        if here:
            scenes.append(hit(step))
        elif named and isinstance(entry.events[0], NoteWritten | EntryRevealed):
            notes.append(hit(step))
        elif (story := entry.command.story) and not _describes(step, who):
            stories += [hit(step)] if named or mention.search(fold(story)) else []
    linked = [each for each in state.subjects.values() if who in each.links]
    return About(
        sheet(state, who),
        tuple(called)[1:],
        tuple(map(names, _surroundings(state, it))),
        tuple(each.name for each in linked if each.kind == "place"),
        dated(state, it) if it.kind in ("thread", "occasion") else None,
        soonest_first(state, [each for each in linked if each.kind == "thread"]),
        tuple(clock.name for clock in state.clocks.values() if clock.owner == who),
        tuple(scenes),
        tuple(notes),
        tuple(stories),
        hit(seen[0]) if seen else None,
        hit(seen[-1]) if seen else None,
    )


def _mention(state: State, subject: Subject, called: Iterable[str]) -> re.Pattern[str]:
    """Matches a whole name or, of a character, a word of it that no other subject has."""
    words = {fold(name) for name in called}
    if subject.is_character:
        others = (
            each for each in state.subjects.values() if each.is_character and each is not subject
        )
        taken = {word for each in others for word in fold(each.name).split()}
        own = {word for name in words for word in name.split()}
        words |= {word for word in own - taken if len(word) >= _SHORTEST_NICKNAME}
    return re.compile("|".join(map(whole_word, sorted(words))))


def _set_in(step: Step, place: Subject) -> bool:
    """Whether an entry starts a scene whose location names this place, by then or by now."""
    for event in step.entry.events:
        if isinstance(event, SceneStarted) and event.location:
            meant = step.after.subjects.matching(event.location, ["place"])
            return slug(event.location) == slug(place.name) or [it.id for it in meant] == [place.id]
    return False


def _describes(step: Step, who: int) -> bool:
    """Whether an entry's story is this subject's description, which the sheet has."""
    return any(isinstance(it, Described) and it.who == who for it in step.entry.events)


def _surroundings(state: State, place: Subject) -> Iterable[int]:
    while place.kind == "place" and place.links:
        place = state.subjects[place.links[0]]
        yield place.id
