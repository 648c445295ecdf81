"""Finding the journal's rows in a file that SQLite can no longer search.

Rows lie in the leaf pages of a tree, and SQLite reaches them only through pages that may be the
damaged ones. This looks at every page instead, as sqlite.org/fileformat.html lays them out. It
may give nonsense: each row's own check and the hash chain tell what is sound.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from eventsourcing.persistence import StoredEvent

PAGE = 4096
_TABLE_LEAF = 13
_LOG_HEADER, _FRAME = 32, 24 + PAGE
_MOST_LOCAL, _LEAST_LOCAL = PAGE - 35, (PAGE - 12) * 32 // 255 - 23
_RECORD = re.compile(rb"campaign(campaign-ledger/[0-9]{1,9})")


class Header(bytes):
    """The first 100 bytes of a database."""

    @property
    def wal(self) -> bool:
        return self[18:20] == b"\2\2"

    @property
    def commits(self) -> int:
        return int.from_bytes(self[24:28])


def with_log(file: bytes, log: bytes) -> bytes:
    """The file with the pages of each finished commit in its `-wal` log put in their places.

    After the log's header come frames: a page's number, the file's length in pages if this frame
    ends a commit, the header's salt unless the frame is stale, a checksum, and the page.
    """
    pages, waiting = bytearray(file), dict[int, bytes]()
    for start in range(_LOG_HEADER, len(log) - _FRAME + 1, _FRAME):
        frame = log[start : start + _FRAME]
        number = int.from_bytes(frame[:4])
        if frame[8:16] != log[16:24] or not 0 < number * PAGE <= len(file) + len(log):
            break
        waiting[number] = frame[-PAGE:]
        while any(frame[4:8]) and waiting:
            number, page = waiting.popitem()
            pages += bytes(max(0, number * PAGE - len(pages)))
            pages[(number - 1) * PAGE : number * PAGE] = page
    return bytes(pages)


def rows_in(file: bytes) -> Iterator[StoredEvent]:
    for start in range(PAGE, len(file), PAGE):
        page = file[start : start + PAGE]
        if page[0] != _TABLE_LEAF:
            continue
        # Up to the first pointer that is none, since the page's count of them may be wrong.
        for pointer in range(8, PAGE, 2):
            if not pointer < (cell := int.from_bytes(page[pointer : pointer + 2])) < PAGE:
                break
            with suppress(IndexError):
                size, cell = _varint(page, cell)
                number, cell = _varint(page, cell)
                if found := _RECORD.search(page, cell, cell + 50):
                    record = _record(file, page, cell, size)
                    state = record[found.end() - cell :]
                    yield StoredEvent("campaign", number, found[1].decode(), state)


def _varint(page: bytes, at: int) -> tuple[int, int]:
    value = 0
    while page[at] >= 128:
        value, at = value << 7 | page[at] & 127, at + 1
    return value << 7 | page[at], at + 1


def _record(file: bytes, page: bytes, at: int, size: int) -> bytes:
    """A long record goes on in a chain of pages, each starting with the next one's number."""
    if size <= _MOST_LOCAL or size > len(file):
        return page[at : at + size]
    local = _LEAST_LOCAL + (size - _LEAST_LOCAL) % (PAGE - 4)
    end = at + (local if local <= _MOST_LOCAL else _LEAST_LOCAL)
    parts, link = [page[at:end]], page[end : end + 4]
    for _ in range(end - at, size, PAGE - 4):
        start = (int.from_bytes(link) - 1) * PAGE
        parts.append(file[start + 4 : start + PAGE])
        link = file[start : start + 4]
    return b"".join(parts)[:size]
