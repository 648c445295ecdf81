"""Whose journal it is. Blocks may name their actor, but inline mechanics never do."""

import re
from collections.abc import Iterator, Sequence

from ....domain.core.names import matches, slug
from ....domain.core.state import State
from .beats import Advanced, Closed, Opened, Prose
from .journals import Journal

NAMELESS = "Ironsworn"


def open_actors(journal: Journal) -> Iterator[str]:
    """Those who act outside spoilers and comments."""
    return (beat.actor.name for beat in journal.beats if beat.actor and not beat.secret)


def is_known(actor: str, journals: Sequence[Journal], chosen: str) -> bool:
    """Whether players may know of an actor. `chosen` is the user's word for the hero."""
    seen = {slug(name) for journal in journals for name in open_actors(journal)}
    return slug(actor) in seen or bool(chosen and matches(chosen, {actor: actor}))


def hero(journal: Journal, others: Sequence[Journal], state: State) -> str:
    """The likeliest name for a journal that names no actor."""
    folder = _folder(journal)
    players = [each.name for each in state.active() if not (each.npc or each.game or each.secret)]
    folders = [_folder(other) for other in others]
    one_campaign = len(set(folders) - {""}) <= 1
    actors = {
        actor
        for other, its in zip(others, folders, strict=True)
        if one_campaign or (folder and its == folder)
        for actor in open_actors(other)
    }
    if len(actors) == 1:
        return actors.pop()
    # A vault with several campaigns often names each one's folder for its character.
    if named := re.search(r"(?:^|/)Campaign (([^\W\d]+)[^/]*)$", folder):
        seen = (beat.what for beat in journal.beats if not beat.secret)
        prose = (what.text for what in seen if isinstance(what, Prose))
        if any(named[2] in text for text in prose):
            return named[1]
    return players[0] if len(players) == 1 else NAMELESS


def _folder(journal: Journal) -> str:
    """The folder of its campaign in the vault, as its open links show it."""
    for beat in journal.beats:
        link = beat.what.link if isinstance(beat.what, Opened | Advanced | Closed) else beat.actor
        found = link and re.match("(.+?)/(Characters|Clocks|Progress)/", link.path)
        if found and not beat.secret:
            return found[1]
    return ""
