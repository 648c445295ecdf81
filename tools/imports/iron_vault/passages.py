"""Prose that spans and comments cut into pieces, put together again.

The pieces stay apart as beats, since a journal is known by their digests and may grow in mid-line.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from .beats import Beat, Heading, Prose

_CLOSED = re.compile(r"""[.!?…:。！？]["'”’»)\]*_=\s]*$""")
_GOES_ON = re.compile(r"\s*[.,;:!?)\]]|['’]s\b")
_MARKUP = re.compile(r"[\s*_=+|()\[\].,;:–—-]*|\s*[0-9]+[.)]\s*")
_PAIRS = (("(", ")"), ("[", "]"), ("**", "**"), ("==", "=="), ("*", "*"), ("_", "_"))


def is_unfinished(text: str) -> bool:
    """Whether text stops in the middle of a sentence."""
    return not _CLOSED.search(text[-40:])


def goes_on(text: str) -> bool:
    """Whether text starts in the middle of a sentence."""
    return text.lstrip()[:1].islower() or bool(_GOES_ON.match(text))


def joined(before: str, after: str) -> str:
    """Two pieces, less the brackets, spaces and commas that only served what stood between."""
    for opening, closing in _PAIRS:
        if before.endswith(opening) and after.startswith(closing):
            before, after = before.removesuffix(opening), after.removeprefix(closing)
    if re.match(r" *[.,;!?](?![.\w])", after):
        return before.rstrip(" ,;") + after.lstrip(" ")
    return before + (after.lstrip(" ") if before.endswith(" ") else after)


@dataclass
class _Passage:
    place: int  # the index of the beat that stands for it
    first: Heading | Prose
    end: str  # of its text so far, which is all that joining looks at
    settled: list[str] = field(default_factory=list)  # the text before that

    def add(self, text: str) -> None:
        self.end = joined(self.end, text)
        if len(self.end) > 1000:  # or a long table would be copied for each of its rows
            self.settled.append(self.end[:-500])
            self.end = self.end[-500:]


def whole(beats: Iterable[Beat]) -> list[Beat]:
    """Each passage as one beat where its words begin, ahead of whatever interrupted it."""
    found: dict[int, Beat] = {}
    passages: dict[int, _Passage] = {}
    for index, beat in enumerate(beats):
        if not (isinstance(what := beat.what, Heading | Prose) and what.passage):
            found[index] = beat
        elif (passage := passages.get(what.passage)) is None:
            found[index], passages[what.passage] = beat, _Passage(index, what, what.text)
        else:
            if not passage.settled and _MARKUP.fullmatch(passage.end):
                # A list's bullet must not draw its words above the roll that they follow.
                del found[passage.place]
                found[index], passage.place = beat, index
            passage.add(what.text)
    for passage in passages.values():
        what = passage.first._replace(text="".join([*passage.settled, passage.end]))
        found[passage.place] = found[passage.place]._replace(what=what)
    sharing = Counter(beat.line for beat in found.values())
    return [beat for beat in found.values() if sharing[beat.line] == 1 or not _is_markup(beat)]


def _is_markup(beat: Beat) -> bool:
    return isinstance(beat.what, Prose) and bool(_MARKUP.fullmatch(beat.what.text))
