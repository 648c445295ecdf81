"""Prose that spans and comments cut into pieces, put together again.

The pieces stay apart as beats, since a journal is known by their digests and may grow in mid-line.
"""

import re
from collections import Counter
from collections.abc import Iterable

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


def whole(beats: Iterable[Beat]) -> list[Beat]:
    """Each passage as one beat where its words begin, ahead of whatever interrupted it."""
    found: dict[int, Beat] = {}
    begun: dict[int, tuple[int, Heading | Prose]] = {}
    for index, beat in enumerate(beats):
        found[place := index] = beat
        if not (isinstance(what := beat.what, Heading | Prose) and what.passage):
            continue
        if what.passage in begun:
            first, start = begun[what.passage]
            # A list's bullet must not draw its words above the roll that they follow.
            place, spare = (place, first) if _MARKUP.fullmatch(start.text) else (first, place)
            what = start._replace(text=joined(start.text, what.text))
            found[place] = found[place]._replace(what=what)
            del found[spare]
        begun[what.passage] = place, what
    sharing = Counter(beat.line for beat in found.values())
    return [beat for beat in found.values() if sharing[beat.line] == 1 or not _is_markup(beat)]


def _is_markup(beat: Beat) -> bool:
    return isinstance(beat.what, Prose) and bool(_MARKUP.fullmatch(beat.what.text))
