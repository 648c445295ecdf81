"""What the index needs of a store. Memory has no index: its questions are answered by replay."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...domain.core.errors import StorageError

HEAD = 0  # the page that says what the others are


class Unusable(StorageError):
    """The index is missing or damaged, or another program changed it meanwhile."""

    def __init__(self) -> None:
        super().__init__("The index cannot be used.")


class Token(NamedTuple):
    """Text with no space or ASCII punctuation in it."""

    text: str
    prefix: bool = False  # any token that starts so will do


class Update(NamedTuple):
    """Tokens are given for each entry, by its place on the line, with spaces between them."""

    pages: Mapping[int, bytes | None]  # the head too; None deletes one
    removed: Mapping[int, str] = {}
    added: Mapping[int, str] = {}


class IndexStore:
    """Has parts, each with numbered pages and with tokens that lead to entries."""

    writable = False

    def read(self, part: str, pages: Sequence[int]) -> dict[int, bytes]:
        """Those of these pages that are there."""
        return {}

    def match(self, part: str, groups: Sequence[Sequence[Token]]) -> list[list[int]]:
        """For each group, the entries that have any of its tokens."""
        raise Unusable

    def write(self, part: str, head: bytes | None, update: Update) -> None:
        """All or nothing, and only while the part has this head. With None, it starts afresh."""
        raise Unusable
