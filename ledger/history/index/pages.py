"""Pages that follow a line: each is made from a fixed number of its entries.

A position names all that comes before it. So the pages are good as far as their line and the one
asked about are the same, whatever undo, branch, correction or merge has parted the two.
"""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import ClassVar, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from ....domain.core.errors import StorageError
from ....domain.core.state import State
from ....domain.entries import evolve
from ....projections.narration import Step
from ....projections.players import listener, public
from ...journal.journal import Journal
from ...journal.rows import Position
from ...storage.index import HEAD, Unusable, Update
from ..lines import Lines

T = TypeVar("T")

BATCH = 4096  # entries in one write, which is all that another writer may have to wait for
_LEAST_TO_SWITCH = 500  # entries of another line, for which the one that is indexed is given up


class Head(msgspec.Struct, frozen=True):
    code: str = ""
    rows: int = 0  # these two name the journal that it was made from
    seal: str = ""
    pages: list[tuple[int, int]] = []  # the row that each ends in, and its checksum
    vocabulary: dict[str, int] = {}  # with the place on the line where each word is first used


class SeenStep(NamedTuple):
    """An entry that an audience sees. With a seat, it is a whisper that only that player sees."""

    step: Step
    seat: str


class Page(NamedTuple):
    data: bytes
    tokens: Mapping[int, str] = {}
    vocabulary: Mapping[str, int] = {}


class Coverage(NamedTuple):
    """The stored pages, which are good for the first `length` entries of a line."""

    length: int = 0
    head: Head = Head()
    stored: bytes | None = None  # the head's bytes


class Source(NamedTuple):
    """What pages are made from."""

    journal: Journal
    lines: Lines
    code: Callable[[], str]
    rows: Callable[[], int]  # that the history has folded
    players: bool


def pack(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value), 3)


def unpack(data: bytes, shape: type[T]) -> T:
    return msgspec.msgpack.decode(zlib.decompress(data), type=shape)


class Pages:
    name: ClassVar[str]
    size: ClassVar[int]  # entries to a page

    def __init__(self, source: Source) -> None:
        self._source, self._store = source, source.journal.store.index
        self.part = f"{self.name}_{'players' if source.players else 'gm'}"
        self._last = Coverage()

    def make(self, entries: Sequence[SeenStep], state: State) -> Page:
        """The page for these entries, after which the state is this."""
        raise NotImplementedError

    def tokens(self, data: bytes) -> Mapping[int, str]:
        """Those that a page was stored with."""
        return {}

    def state_after(self, coverage: Coverage, end: Position) -> State:
        """The state that the page after `end` starts from."""
        raise NotImplementedError

    def answer(self, end: Position, question: Callable[[Coverage], T]) -> T:
        """Bring the pages up to `end` and ask. If they fail, rebuild them; then do without."""
        damaged = None
        for _ in range(2 if end.length >= self.size else 0):
            coverage = self._load(end, damaged)
            try:
                coverage = self._extend(coverage, end)
                return question(coverage)
            except Unusable:
                damaged = self._last.stored
        return question(Coverage())

    def read(self, coverage: Coverage, numbers: Sequence[int]) -> list[bytes]:
        """Pages by their numbers, which start at 1."""
        found = self.guarded(lambda: self._store.read(self.part, numbers)) if numbers else {}
        pages = [found.get(number, b"") for number in numbers]
        if [coverage.head.pages[n - 1][1] for n in numbers] != list(map(zlib.crc32, pages)):
            raise Unusable
        return pages

    def guarded(self, work: Callable[[], T]) -> T:
        try:
            return work()
        except StorageError:
            raise Unusable from None

    def check_current(self, coverage: Coverage) -> None:
        if self._stored_head() != coverage.stored:
            raise Unusable

    def _stored_head(self) -> bytes | None:
        with suppress(StorageError):
            return self._store.read(self.part, [HEAD]).get(HEAD)
        return None

    def _load(self, end: Position, damaged: bytes | None) -> Coverage:
        stored, source = self._stored_head(), self._source
        if stored is None or stored == damaged:
            return Coverage()
        if stored != self._last.stored:
            try:
                head = unpack(stored, Head)
            except (zlib.error, msgspec.DecodeError, UnicodeDecodeError):
                return Coverage()
            if (head.code, head.seal) != (source.code(), source.journal.seal_at(head.rows)):
                return Coverage()
            self._last = Coverage(0, head, stored)
        # Rows that we have not read, or have only staged, may not be the ones that it means.
        pages, known = self._last.head.pages, source.rows() - source.journal.staged
        count = sum(row <= known for row, _ in pages)
        indexed = Position(pages[count - 1][0] if count else 1, count * self.size)
        return self._last._replace(length=source.lines.shared(indexed, end))

    def _extend(self, coverage: Coverage, end: Position) -> Coverage:
        kept, wanted = coverage.length // self.size, end.length // self.size
        added, dropped = wanted - kept, len(coverage.head.pages) - kept
        if added <= 0 or added < min(dropped, _LEAST_TO_SWITCH // self.size):
            return coverage
        try:
            if self._store.writable and not self._source.journal.staged:
                coverage = self._truncate(coverage, kept) if kept else Coverage()
                pages = self._pages(coverage, self._source.lines.shortened(end, wanted * self.size))
                while batch := list(islice(pages, max(1, BATCH // self.size))):
                    coverage = self._add(coverage, batch)
        except Unusable:
            raise
        except StorageError:  # the disk is full, say, which is no reason to lose what is there
            return self._load(end, None)
        return coverage

    def _truncate(self, coverage: Coverage, kept: int) -> Coverage:
        while (count := len(coverage.head.pages)) > kept:
            left = max(kept, count - max(1, BATCH // self.size))
            numbers, length = range(left + 1, count + 1), left * self.size
            pages = self.read(coverage, list(numbers))
            removed = {at: text for page in pages for at, text in self.tokens(page).items()}
            words = {word: at for word, at in coverage.head.vocabulary.items() if at <= length}
            head = replace(coverage.head, pages=coverage.head.pages[:left], vocabulary=words)
            coverage = self._write(coverage, head, Update(dict.fromkeys(numbers), removed))
        return coverage._replace(length=kept * self.size)

    def _add(self, coverage: Coverage, batch: list[tuple[int, Page]]) -> Coverage:
        source, head = self._source, coverage.head
        words, added = dict(head.vocabulary), dict[int, str]()
        for _, page in batch:
            added |= page.tokens
            for word, at in page.vocabulary.items():
                words.setdefault(word, at)
        rows = max(head.rows, batch[-1][0])
        seal = head.seal if rows == head.rows else source.journal.seal_at(rows)
        listed = [*head.pages, *((row, zlib.crc32(page.data)) for row, page in batch)]
        pages = {n: page.data for n, (_, page) in enumerate(batch, len(head.pages) + 1)}
        longer = Head(source.code(), rows, seal, listed, words)
        return self._write(coverage, longer, Update(pages, added=added))

    def _write(self, coverage: Coverage, head: Head, update: Update) -> Coverage:
        stored = pack(head)
        update = update._replace(pages={**update.pages, HEAD: stored})
        self._store.write(self.part, coverage.stored, update)
        self._last = Coverage(len(head.pages) * self.size, head, stored)
        return self._last

    def _pages(self, coverage: Coverage, end: Position) -> Iterator[tuple[int, Page]]:
        """Each page that follows those covered, with the row that it ends in."""
        lines, start, players = self._source.lines, coverage.length, self._source.players
        state, entries = self.state_after(coverage, lines.shortened(end, start)), list[SeenStep]()
        for position, entry in lines.read(end, start, "Indexing"):
            seen, seat = public(entry) if players else entry, ""
            if seen is None and (seat := listener(entry)):
                seen = public(entry, seat)
            if seen:
                before, state = state, evolve(state, seen.events)
                entries.append(SeenStep(Step(seen, before, state, position.length), seat))
            if position.length % self.size == 0:
                yield position.row, self.make(entries, state)
                entries = []
