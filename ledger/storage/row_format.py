"""What every stored row has, whatever it records: a topic, a checksum and a link in the chain."""

import re
from collections.abc import Callable
from typing import TypeVar
from zlib import crc32

import msgspec
from eventsourcing.persistence import StoredEvent

from ...domain.core.errors import StorageError

T = TypeVar("T")

FORMAT = 1
TOPIC = f"campaign-ledger/{FORMAT}"
UPGRADE = "was written by a newer version. Please upgrade campaign-ledger"
WAY_OUT = (
    "Restore a backup, or save the sound rows into a new campaign: campaign salvage NEW.campaign"
)
_CHECK = b',"check":"%08x"}'
_CHECK_SIZE = len(_CHECK % 0)


class Damaged(StorageError):
    """A row that is not as it was written."""

    def __init__(self, campaign: str, row: int, problem: str) -> None:
        super().__init__(f"{campaign} is damaged: row {row} {problem}. {WAY_OUT}")
        self.row = row
        self.problem = problem


class TooNew(StorageError):
    """A row that is whole, but holds something that this version does not know."""


class Link(msgspec.Struct):
    """The fields of a row that are enough to follow the chain."""

    previous: str
    request: str


_decode_link = msgspec.json.Decoder(Link).decode


def with_checksum(encoded: bytes) -> bytes:
    """A JSON object, with the checksum of its bytes added as its last field."""
    body = encoded[:-1]
    return body + _CHECK % crc32(body)


def decode_row(campaign: str, stored: StoredEvent, decode: Callable[[bytes], T]) -> T:
    """Check a row's topic and checksum, and then decode it."""
    data, number = stored.state, stored.originator_version
    if stored.topic != TOPIC:
        version = re.fullmatch(r"campaign-ledger/([0-9]{1,9})", str(stored.topic))
        if version and int(version[1]) > FORMAT:
            raise StorageError(f"{campaign} {UPGRADE} (it is in format {version[1]}).")
        raise Damaged(campaign, number, "has an unknown topic")
    if type(data) is not bytes or data[-_CHECK_SIZE:] != _CHECK % crc32(data[:-_CHECK_SIZE]):
        raise Damaged(campaign, number, "was edited")
    try:
        return decode(data)
    except msgspec.ValidationError as error:
        # The row is whole, so what we cannot read in it is something added since.
        raise TooNew(
            f"{campaign} {UPGRADE}, or open it with its game (row {number}: {error})."
        ) from None
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise Damaged(campaign, number, "is not readable") from None


def link_of(campaign: str, stored: StoredEvent) -> Link:
    return decode_row(campaign, stored, _decode_link)
