"""The summaries of a line's entries, and the terms that lead to them.

A term only finds candidates. The projections then judge each one, so it may find too many, but
never too few. The players' pages are made from their view alone, and hold no word of a secret.
A whisper is found only through its seat.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import groupby, islice
from typing import TypeVar
from zlib import crc32

from msgspec import Raw, msgpack

from ....domain.core.state import State
from ....projections.summaries import Summary, summarize
from ....projections.terms import Term, labels_of, vocabulary_of, words_of
from ...journal.rows import Position
from ...storage.index import Token
from .pages import Coverage, Page, Pages, SeenStep, Source, pack, unpack

T = TypeVar("T")
_Stored = dict[int, tuple[str, Raw]]  # by its place on the line: a whisper's seat, and a summary

_LONGEST = 40  # letters of a word that count
_AT_ONCE = 100  # pages in one read
_decode = msgpack.Decoder(Summary).decode


@lru_cache(maxsize=4096)
def _label(text: str) -> str:
    """A label as a token. No word starts with this sign."""
    return f"§{crc32(text.encode(errors='replace')):x}"


def _token(term: Term) -> Token:
    if term.kind == "label":
        return Token(_label(term.text))
    return Token(term.text[:_LONGEST], term.kind == "start")


def _tokens(summary: Summary, seat: str, words: Iterable[str]) -> str:
    if seat:
        return _label(f"seat:{seat}")
    return " ".join([*(word[:_LONGEST] for word in words), *map(_label, labels_of(summary))])


class Lookup:
    """What one question may ask of the first `length` entries of its line."""

    def __init__(self, search: "Search", seat: str | None, coverage: Coverage) -> None:
        self._search, self._seat, self._covered = search, seat, coverage
        self.length = coverage.length

    def vocabulary(self) -> list[str]:
        """All that `vocabulary_of` gave for these entries, in order of first use."""
        return [it for it, at in self._covered.head.vocabulary.items() if at <= self.length]

    def having(self, *groups: Iterable[Term]) -> list[set[int]]:
        """For each group, the places of the entries that may have any of its terms."""
        own = [Token(_label(f"seat:{self._seat or ''}"))]
        tokens = [[*map(_token, group), *own] for group in groups]
        found = self._search.match(self._covered, tokens) if self.length else [[]] * len(groups)
        return [{at for at in places if at <= self.length} for places in found]

    def read(self, places: Iterable[int], *, backwards: bool = False) -> Iterator[Summary]:
        """The summaries at these places that this reader may see."""
        size, ordered = self._search.size, sorted(places, reverse=backwards)
        wanted = {page: list(on) for page, on in groupby(ordered, lambda at: -(-at // size))}
        numbers = iter(wanted)
        while some := list(islice(numbers, _AT_ONCE)):
            for number, data in zip(some, self._search.read(self._covered, some), strict=True):
                stored = unpack(data, _Stored)
                for seat, summary in filter(None, map(stored.get, wanted[number])):
                    if not seat or seat == self._seat:
                        yield _decode(summary)


class Search(Pages):
    name = "search"
    size = 64

    def __init__(self, source: Source, state_at: Callable[[Position], State]) -> None:
        super().__init__(source)
        self._state_at = state_at

    def state_after(self, coverage: Coverage, end: Position) -> State:
        return self._state_at(end)

    def make(self, entries: Sequence[SeenStep], state: State) -> Page:
        stored, tokens, vocabulary = {}, {}, dict[str, int]()
        for step, seat in entries:
            summary = summarize(step)
            words = words_of(summary)
            stored[step.length] = seat, summary
            tokens[step.length] = _tokens(summary, seat, words)
            for word in () if seat else vocabulary_of(summary, words):
                vocabulary.setdefault(word, step.length)
        return Page(pack(stored), tokens, vocabulary)

    def tokens(self, data: bytes) -> Mapping[int, str]:
        stored = unpack(data, dict[int, tuple[str, Summary]])
        return {at: _tokens(it, seat, words_of(it)) for at, (seat, it) in stored.items()}

    def match(self, coverage: Coverage, groups: Sequence[Sequence[Token]]) -> list[list[int]]:
        found = self.guarded(partial(self._store.match, self.part, groups))
        self.check_current(coverage)
        return found

    def ask(self, seat: str | None, end: Position, question: Callable[[Lookup], T]) -> T:
        """`question` may be asked again, if the index fails it."""
        return self.answer(end, lambda coverage: question(Lookup(self, seat, coverage)))
