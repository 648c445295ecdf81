"""Finding entries by their words, and saying where in the story each one stands."""

import re
from collections.abc import Iterable

from msgspec import Struct

from ..domain.core.errors import BadInput
from ..domain.core.names import fold
from .narration import Step, sentences
from .players import public

_MOST_WORDS = 50


class Hit(Struct, frozen=True):
    """An entry, with its place in the story."""

    number: int
    session: int  # 0 before the first
    scene: int  # the latest to have started
    scene_title: str
    date: str  # in the world
    text: str
    story: str
    secret: bool  # some or all of it is hidden from players
    partly: bool = False  # it is secret, but players see some of it

    def place(self) -> str:
        """`session 3, scene 7: The docks, 14 Hammer 1492`."""
        scene = (
            f"scene {self.scene}: {self.scene_title}" if self.scene_title else f"scene {self.scene}"
        )
        session = f"session {self.session}" if self.session else "before session 1"
        return ", ".join(filter(None, (session, scene if self.scene else "", self.date)))


def hit(step: Step, text: str = "") -> Hit:
    entry, story = step.entry, step.after.story
    secret = entry.secret or any(event.secret for event in entry.events)
    return Hit(
        entry.number,
        story.session,
        story.scene,
        story.scene_title,
        story.date,
        text or sentences(step),
        entry.command.story,
        secret,
        secret and public(entry) is not None,
    )


def whole_word(word: str) -> str:
    """A pattern for a word on its own. In a script with no spaces, it may stand anywhere."""
    spaced = max(word) < "\u0e00"  # Thai and the East Asian scripts come later in Unicode
    return rf"(?<!\w){re.escape(word)}(?!\w)" if spaced else re.escape(word)


def find(steps: Iterable[Step], words: str) -> list[Hit]:
    """The entries that have the most of these words, whole or as the start of a word.

    Best first: whole words, then the words in the order given, then stories, then the latest.
    """
    wanted = list(dict.fromkeys(re.findall(r"[^\s,.;:!?\"“”()]+", fold(words))))
    if not wanted or len(wanted) > _MOST_WORDS:
        raise BadInput(f"Give from 1 to {_MOST_WORDS} words to find, as in: find brass key")
    wholes = [re.compile(whole_word(word)) for word in wanted]
    starts = [re.compile(each.pattern.removesuffix(r"(?!\w)")) for each in wholes]
    most, found = 1, list[tuple[tuple[int, ...], Hit]]()
    for step in steps:
        told, story = sentences(step), fold(step.entry.command.story)
        text = f"{fold(told)}\n{story}"
        count = sum(
            word in text and bool(it.search(text)) for word, it in zip(wanted, starts, strict=True)
        )
        if count > most:
            most, found = count, []
        if count == most:
            whole = sum(bool(each.search(text)) for each in wholes)
            in_story = sum(bool(each.search(story)) for each in starts)
            rank = whole, " ".join(wanted) in text, in_story, step.length
            found.append((rank, hit(step, told)))
    return [each for _, each in sorted(found, key=lambda pair: pair[0], reverse=True)]
