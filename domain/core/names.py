"""How typed words find the things they name: any case, any accents, any unique prefix."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from .errors import BadInput

T = TypeVar("T")

# Only the Latin, Greek and Cyrillic accents: in other scripts a mark makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN = str.maketrans({"’": "'", "‘": "'", "ø": "o", "ł": "l", "đ": "d"})
_DROPPED = str.maketrans("", "", '.,"“”„')
_MOST_LISTED = 24


def fold(text: str) -> str:
    """Text without its case and accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


@lru_cache(maxsize=8192)
def slug(name: str) -> str:
    """A name as it stands in a path: `Dr. Vex` is `dr-vex`."""
    return "-".join(fold(name).translate(_DROPPED).split())


def matches(word: str, names: Mapping[T, str]) -> list[T]:
    """The things named exactly `word` or, failing that, those whose name starts with it."""
    wanted = slug(word)
    found = [key for key, name in names.items() if slug(name).startswith(wanted)] if wanted else []
    return [key for key in found if slug(names[key]) == wanted] or found


def matches_any_word(word: str, names: Mapping[T, str]) -> list[T]:
    """As `matches` or, failing that, the things whose name has a later word that starts so."""
    later = f"-{slug(word)}"
    found = matches(word, names)
    return found or [key for key, name in names.items() if slug(word) and later in slug(name)]


def match(word: str, names: Mapping[T, str], noun: str, *, any_word: bool = False) -> T:
    """The one thing that `word` names."""
    found = matches_any_word(word, names) if any_word else matches(word, names)
    if len(found) > 1:
        raise ambiguous(word, [names[key] for key in found])
    if not found:
        raise unknown(word, names.values(), noun)
    return found[0]


def ambiguous(word: str, names: list[str]) -> BadInput:
    return BadInput(f'"{word}" could be {listed(abridged(names, _MOST_LISTED), "or")}.')


def suggestion(word: str, known: Iterable[str]) -> str:
    """` Did you mean heal?`, or nothing if no known word is close."""
    from difflib import get_close_matches

    by_slug = {slug(name): name for name in known}
    close = get_close_matches(slug(word[:80]), by_slug, n=3, cutoff=0.6)
    return f" Did you mean {listed((by_slug[name] for name in close), 'or')}?" if close else ""


class UnknownName(BadInput):
    """A word that names nothing."""


def unknown(word: str, known: Iterable[str], noun: str) -> UnknownName:
    """The error for a word that names nothing, with its likeliest meaning and the choices."""
    choices = list(dict.fromkeys(known))
    hint = suggestion(word, choices)
    message = f'There is no {noun} "{word[:80]}".{hint}'
    more = len(choices) - _MOST_LISTED
    if not choices:
        message += " There are none yet."
    elif not hint or (len(choices) > 1 and more <= 0):
        message += f" Choose from: {', '.join(choices[:_MOST_LISTED])}"
        message += f" and {more} more." if more > 0 else "."
    return UnknownName(message)


def listed(words: Iterable[str], joiner: str = "and") -> str:
    """`a, b and c`."""
    *rest, last = list(words) or [""]
    return f"{', '.join(rest)} {joiner} {last}" if rest else last


def abridged(names: Sequence[str], most: int, noun: str = "other") -> list[str]:
    """The first so many, and then a count of the rest: `a`, `b`, `3 others`."""
    more = len(names) - most
    return [*names[:most], counted(more, noun)] if more > 0 else list(names)


def without_number(name: str) -> str:
    """The name that copies share: `Goblin` for `Goblin 2`."""
    return re.sub(r" [0-9]+$", "", name)


def a_or_an(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


def counted(count: object, noun: str, plural: str = "") -> str:
    """`1 wound`, `2 wounds`."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def sentence(text: str) -> str:
    """Text with a full stop, unless a user's own words already close it."""
    return text if text.endswith((".", "!", "?", "…")) else text + "."


def without_the(title: str) -> str:
    """A title that follows an article, as in `the Caper rules`."""
    return title.removeprefix("The ")
