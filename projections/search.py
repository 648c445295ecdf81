"""Finding entries by their words, and saying where in the story each one stands."""

import re
from collections.abc import Iterable

from msgspec import Struct

from ..domain.core.errors import BadInput
from ..domain.core.names import fold
from .summaries import Summary
from .terms import is_spaced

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


def hit(it: Summary) -> Hit:
    told = it.told
    place = told.session, told.scene, it.scene_title, it.date
    return Hit(told.number, *place, told.text, told.story, told.secret, told.partly)


def whole_word(word: str) -> str:
    """A pattern for a word on its own. In a script with no spaces, it may stand anywhere."""
    return word_start(word) + (r"(?!\w)" if is_spaced(word) else "")


def word_start(word: str) -> str:
    """The same for the start of a word."""
    return (r"(?<!\w)" if is_spaced(word) else "") + re.escape(word)


class Query:
    """Words to find, each whole or as the start of a word."""

    def __init__(self, text: str) -> None:
        self.words = list(dict.fromkeys(re.findall(r"[^\s,.;:!?\"“”()]+", fold(text))))
        if not self.words or len(self.words) > _MOST_WORDS:
            raise BadInput(f"Give from 1 to {_MOST_WORDS} words to find, as in: find brass key")
        self._wholes = [re.compile(whole_word(word)) for word in self.words]
        self._starts = [re.compile(word_start(word)) for word in self.words]
        self.most = 1  # of the words that any one entry has had so far
        self._found: list[tuple[tuple[int, ...], Hit]] = []

    def judge(self, summaries: Iterable[Summary]) -> None:
        words, starts, phrase = self.words, self._starts, " ".join(self.words)
        for it in summaries:
            story = fold(it.told.story)
            text = f"{fold(it.told.text)}\n{story}"
            pairs = zip(words, starts, strict=True)
            count = sum(word in text and bool(start.search(text)) for word, start in pairs)
            if count > self.most:
                self.most, self._found = count, []
            if count == self.most:
                whole = sum(bool(each.search(text)) for each in self._wholes)
                in_story = sum(bool(each.search(story)) for each in starts)
                self._found.append(((whole, phrase in text, in_story, it.length), hit(it)))

    def hits(self) -> list[Hit]:
        """The entries that have the most of the words.

        Best first: whole words, then the words in the order given, then stories, then the latest.
        """
        return [each for _, each in sorted(self._found, key=lambda pair: pair[0], reverse=True)]
