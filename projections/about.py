"""All that is known of one subject: its sheet, its links, and the entries that tell of it."""

import re
from collections.abc import Iterable

from msgspec import Struct

from ..domain.core.names import fold, slug
from ..domain.core.state import Names, State
from ..domain.core.subjects import Subject
from .agenda import Dated, dated, soonest_first
from .search import Hit, hit, whole_word
from .sheets import Sheet, sheet
from .summaries import Summary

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


def about(summaries: Iterable[Summary], state: State, who: int) -> About:
    """`state` is the one after the last of the entries."""
    it, names = state.subjects[who], Names(state)
    called, location = {it.name: None}, slug(it.name) if it.kind == "place" else None
    mention = _mention(state, it, called)
    scenes, notes, stories, seen = list[Hit](), list[Hit](), list[Hit](), list[Summary]()
    for entry in summaries:
        if (name := entry.named.get(who)) and name not in called:
            called[name] = None
            mention = _mention(state, it, called)
        # A scene's location names the place by its name then, or by its name now.
        named, here = who in entry.cast, entry.place == who or entry.location == location
        if named or here:
            seen[1:] = [entry]
        if here:
            scenes.append(hit(entry))
        elif named and entry.note:
            notes.append(hit(entry))
        elif (story := entry.told.story) and who not in entry.described:  # the sheet has that
            stories += [hit(entry)] if named or mention.search(fold(story)) else []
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


def mentions(state: State, subject: Subject, called: Iterable[str]) -> set[str]:
    """Each whole name and, of a character, each word of one that no other character has."""
    words = {fold(name) for name in called}
    if subject.is_character:
        others = (
            each for each in state.subjects.values() if each.is_character and each is not subject
        )
        taken = {word for each in others for word in fold(each.name).split()}
        own = {word for name in words for word in name.split()}
        words |= {word for word in own - taken if len(word) >= _SHORTEST_NICKNAME}
    return words


def _mention(state: State, subject: Subject, called: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(whole_word, sorted(mentions(state, subject, called)))))


def _surroundings(state: State, place: Subject) -> Iterable[int]:
    while place.kind == "place" and place.links:
        place = state.subjects[place.links[0]]
        yield place.id
