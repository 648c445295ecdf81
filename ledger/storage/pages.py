"""Finding the journal's rows in a file that SQLite can no longer search.

Rows lie in the leaf pages of a tree, and SQLite reaches them only through pages that may be the
damaged ones. This looks at every page instead, as sqlite.org/fileformat.html lays them out. It
may give nonsense: each row's own check and the hash chain tell what is sound.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from eventsourcing.persistence import StoredEvent

PAGE = 4096
_TABLE_LEAF = 13
_LOG_HEADER, _FRAME_HEADER = 32, 24
_PAGE_SIZES = [2**power for power in range(9, 17)]
_RECORD = re.compile(rb"campaign(campaign-ledger/[0-9]{1,9})")


class Layout(NamedTuple):
    page: int
    reserved: int  # bytes at the end of each page

    @property
    def usable(self) -> int:
        return self.page - self.reserved


_USUAL_LAYOUTS = (Layout(PAGE, 0), Layout(PAGE, 12))  # Apple's SQLite reserves 12 bytes


class Header(bytes):
    """The first 100 bytes of a database."""

    @property
    def layout(self) -> Layout:
        page = int.from_bytes(self[16:18])
        return Layout(65536 if page == 1 else page, int.from_bytes(self[20:21]))

    @property
    def wal(self) -> bool:
        return self[18:20] == b"\2\2"

    @property
    def commits(self) -> int:
        return int.from_bytes(self[24:28])

    @property
    def application_id(self) -> int:
        return int.from_bytes(self[68:72])


def header_of(path: Path) -> Header:
    """The file's `lock_of` must be held."""
    with path.open("rb") as file:
        return Header(file.read(100))


def with_log(file: bytes, log: bytes) -> bytes:
    """The file with the pages of each finished commit in its `-wal` log put in their places.

    After the log's header come frames: a page's number, the file's length in pages if this frame
    ends a commit, the header's salt unless the frame is stale, a checksum, and the page.
    """
    pages, waiting = bytearray(file), dict[int, bytes]()
    size = stated if (stated := int.from_bytes(log[8:12])) in _PAGE_SIZES else PAGE
    step = _FRAME_HEADER + size
    for start in range(_LOG_HEADER, len(log) - step + 1, step):
        frame = log[start : start + step]
        number = int.from_bytes(frame[:4])
        if frame[8:16] != log[16:24] or not 0 < number * size <= len(file) + len(log):
            break
        waiting[number] = frame[-size:]
        while any(frame[4:8]) and waiting:
            number, page = waiting.popitem()
            pages += bytes(max(0, number * size - len(pages)))
            pages[(number - 1) * size : number * size] = page
    return bytes(pages)


def rows_in(file: bytes) -> Iterator[StoredEvent]:
    """The header may be the damaged part, so the usual layouts are tried as well as its own."""
    for layout in dict.fromkeys((Header(file[:100]).layout, *_USUAL_LAYOUTS)):
        if layout.page in _PAGE_SIZES:
            yield from _rows(file, layout)


def _rows(file: bytes, layout: Layout) -> Iterator[StoredEvent]:
    for start in range(layout.page, len(file), layout.page):
        page = file[start : start + layout.usable]
        if page[0] != _TABLE_LEAF:
            continue
        # Up to the first pointer that is none, since the page's count of them may be wrong.
        for pointer in range(8, layout.usable, 2):
            if not pointer < (cell := int.from_bytes(page[pointer : pointer + 2])) < layout.usable:
                break
            with suppress(IndexError):
                size, cell = _varint(page, cell)
                number, cell = _varint(page, cell)
                if found := _RECORD.search(page, cell, cell + 50):
                    record = _record(file, layout, page, cell, size)
                    state = record[found.end() - cell :]
                    yield StoredEvent("campaign", number, found[1].decode(), state)


def _varint(page: bytes, at: int) -> tuple[int, int]:
    value = 0
    while page[at] >= 128:
        value, at = value << 7 | page[at] & 127, at + 1
    return value << 7 | page[at], at + 1


def _record(file: bytes, layout: Layout, page: bytes, at: int, size: int) -> bytes:
    """A long record goes on in a chain of pages, each starting with the next one's number."""
    usable = layout.usable
    most_local, least_local = usable - 35, (usable - 12) * 32 // 255 - 23
    if size <= most_local or size > len(file):
        return page[at : at + size]
    local = least_local + (size - least_local) % (usable - 4)
    end = at + (local if local <= most_local else least_local)
    parts, link = [page[at:end]], page[end : end + 4]
    for _ in range(end - at, size, usable - 4):
        start = (int.from_bytes(link) - 1) * layout.page
        parts.append(file[start + 4 : start + usable])
        link = file[start : start + 4]
    return b"".join(parts)[:size]
