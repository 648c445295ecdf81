"""The terms under which an index files a summary, and those that a question looks for."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ..domain.core.names import fold, slug
from .summaries import Summary

ITEM = "item:"  # in the vocabulary, an item's name follows this

# Thai and the East Asian scripts have no spaces, so each of their signs is a word of its own.
_UNSPACED = r"\u0e00-\ud7ff\ue000-\U0010ffff"
_WORD = rf"[^\W_{_UNSPACED}]+|[{_UNSPACED}](?<=\w)"  # slow to compile, so not here
_MOST_MATCHES = 100


class Term(NamedTuple):
    kind: Literal["word", "start", "label"]
    text: str


def label(kind: str, value: object) -> Term:
    return Term("label", f"{kind}:{value}")


def is_spaced(text: str) -> bool:
    """Whether all of a text is in scripts that put spaces between words."""
    return max(text, default="") < "\u0e00"


def words_of(summary: Summary) -> list[str]:
    text = fold(f"{summary.told.text}\n{summary.told.story}")
    return list(dict.fromkeys(re.findall(_WORD, text)))


def labels_of(it: Summary) -> Iterator[str]:
    told = it.told
    yield from (f"scene:{told.scene}", f"session:{told.session}", f"kind:{told.kind}")
    yield from [f"tag:{tag}" for tag in it.tags]
    yield from [f"who:{who}" for who in it.cast]
    yield from [f"named:{who}" for who in it.named]
    yield from [f"item:{slug(name)}" for name in it.items]
    for key, change in it.changes():
        yield f"key:{key}"
        if change.after is None:
            yield f"gone:{change.path}"
    if it.location:
        yield from (f"location:{it.location}", f"place:{it.place}")
    if told.story:
        yield "has:story"
    if it.note:
        yield "has:note"


def vocabulary_of(summary: Summary, words: Iterable[str]) -> list[str]:
    return [*words, *(ITEM + name for name in summary.items)]


def starting(folded: str) -> list[Term]:
    """Terms that every text has, in which a word starts with this."""
    if is_spaced(folded):
        return [Term("start", word) for word in re.findall(_WORD, folded)]
    # It may stand anywhere, so its first word may be the end of a longer one.
    found = re.finditer(_WORD, folded)
    return [Term("start", it[0]) for it in found if it.start() or not is_spaced(it[0])]


def containing(folded: str, vocabulary: list[str]) -> list[list[Term]]:
    """Groups of terms. Every text that contains this has a term from each."""
    groups = []
    for found in re.finditer(_WORD, folded):
        if found.start():
            groups.append([Term("start", found[0])])
            continue
        words = [it for it in vocabulary if found[0] in it and not it.startswith(ITEM)]
        if len(words) <= _MOST_MATCHES:
            groups.append([Term("word", word) for word in words])
    return groups
