"""Choosing entries by character, kind, scene, session or text, for the log and for exports."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..domain.core.errors import BadInput
from ..domain.core.field_text import integer
from ..domain.core.names import fold, unknown
from ..domain.core.verbs import tag_of, verb_name
from ..domain.registry import Registry
from .narration import Step, cast, sentences
from .summaries import Summary


def number_range(text: str) -> range:
    """`3`, or `3-5` for 3, 4 and 5."""
    found = re.fullmatch(r"([0-9]+)(?:(?:-|–|\.\.)([0-9]+))?", text.strip())
    if not found or integer(found[2] or found[1]) < integer(found[1]):
        raise BadInput(f'"{text[:80]}" is not a number or a range such as 3-5.')
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def _words(name: str) -> str:
    return " " + fold(name).partition(".")[2 if "." in name else 0].replace("-", " ")


def kinds(games: Registry) -> list[str]:
    return sorted({verb_name(command).split()[0] for command in games.commands})


def types_of_kind(games: Registry, kind: str) -> frozenset[type | str]:
    """The names of the verbs, and the types of the events, that have a word that starts so."""
    wanted = _words(kind)
    found: set[type | str] = {it for it in map(verb_name, games.commands) if wanted in _words(it)}
    found |= {each for each in games.events if wanted in _words(tag_of(each))}
    if not found:
        raise unknown(kind, kinds(games), "kind of entry")
    return frozenset(found)


class Selection(NamedTuple):
    """An entry is chosen if it meets every test that is set."""

    who: int | None = None
    types: frozenset[type | str] = frozenset()  # its verb's name, or the type of any of its events
    scenes: range | None = None  # a scene runs until the next one starts
    sessions: range | None = None
    text: str = ""

    def of(self, steps: Iterable[Step]) -> Iterator[Step]:
        types, text = self.types, fold(self.text)
        for step in steps:
            entry, story = step.entry, step.after.story
            if (
                (self.scenes is None or story.scene in self.scenes)
                and (self.sessions is None or story.session in self.sessions)
                and (self.who is None or self.who in cast(entry))
                and (
                    not types
                    or entry.command.verb_name() in types
                    or any(type(each) in types for each in entry.events)
                )
                and (not text or text in fold(f"{sentences(step)}\n{entry.command.story}"))
            ):
                yield step

    def labels(self) -> list[str]:
        """`types`, as a summary names them."""
        return [f"kind:{it}" if isinstance(it, str) else f"tag:{tag_of(it)}" for it in self.types]

    def among(self, summaries: Iterable[Summary]) -> Iterator[Summary]:
        """The same tests, for entries that an index has summed up."""
        labels, text = set(self.labels()), fold(self.text)
        for it in summaries:
            told = it.told
            if (
                (self.scenes is None or told.scene in self.scenes)
                and (self.sessions is None or told.session in self.sessions)
                and (self.who is None or self.who in it.cast)
                and (not labels or labels & {f"kind:{told.kind}", *(f"tag:{t}" for t in it.tags)})
                and (not text or text in fold(f"{told.text}\n{told.story}"))
            ):
                yield it
