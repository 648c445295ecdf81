"""What the journals of one import tell of each other."""

import re
from collections.abc import Iterator, Sequence

from ....domain.core.names import slug
from .beats import Advanced, Closed, Opened, clock_key
from .journals import Journal


class Vault:
    def __init__(self, journals: Sequence[Journal]) -> None:
        self.actors_by_folder: dict[str, set[str]] = {}  # of those who act in the open
        self.clock_sizes: dict[str, int] = {}
        for journal in journals:
            self.actors_by_folder.setdefault(folder_of(journal), set()).update(open_actors(journal))
            self.clock_sizes.update(
                item for item in clock_sizes(journal).items() if item[0] not in self.clock_sizes
            )
        self.actors = {name for names in self.actors_by_folder.values() for name in names}
        self.actor_slugs = set(map(slug, self.actors))
        self.is_one_campaign = len(self.actors_by_folder.keys() - {""}) <= 1


def open_actors(journal: Journal) -> Iterator[str]:
    """Those who act outside spoilers and comments."""
    return (beat.actor.name for beat in journal.beats if beat.actor and not beat.secret)


def clock_sizes(journal: Journal) -> dict[str, int]:
    """Each clock's size when it first advances, by its key."""
    changes = (beat.what for beat in reversed(journal.beats))
    return {clock_key(each.link): each.size for each in changes if isinstance(each, Advanced)}


def folder_of(journal: Journal) -> str:
    """The folder of its campaign in the vault, as its open links show it."""
    for beat in journal.beats:
        link = beat.what.link if isinstance(beat.what, Opened | Advanced | Closed) else beat.actor
        found = link and re.match("(.+?)/(Characters|Clocks|Progress)/", link.path)
        if found and not beat.secret:
            return found[1]
    return ""
