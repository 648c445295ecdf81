"""Checkpoints: a disposable cache of the folds, so that opening does not replay years of play.

They lie outside the hash chain. One that is damaged, made by other code or made from other
rows is passed over, and the journal gives the same answer without it.
"""

import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
from eventsourcing.persistence import IntegrityError, StoredEvent
from msgspec.structs import replace

from ... import domain, projections
from ...domain.core.errors import StorageError
from ...domain.core.state import State
from ...domain.core.subjects import Character
from ...domain.registry import Registry, registry_of
from .. import journal
from ..journal.journal import Journal
from ..journal.rows import Position
from .heads import Heads

EVERY = 500  # rows or entries, or one for each character where the state is as large as that
_AT_ONCE = 20  # in one write, which other writers wait for


class Checkpoint(msgspec.Struct, frozen=True):
    """The heads after a row, and the GM's and the players' state on the line that it made."""

    heads: Heads
    position: Position
    state: State
    public: State


class _HeadsAlone(msgspec.Struct):
    heads: Heads


@cache
def code_version(games: Registry) -> str:
    """A digest of the code that folds, so that nobody has to remember to raise a number."""
    packages = [Path(each.__path__[0]) for each in (domain, projections, journal)]
    folders = [*packages, Path(__file__).parent, *(each.game.folder for each in games.values())]
    outermost = {it for it in folders if not any(other in it.parents for other in packages)}
    # This runs at every start, and with pathlib it takes twice as long.
    found = (
        (root, name)
        for folder in outermost
        for root, _, names in os.walk(folder)
        for name in names
        if name.endswith(".py")
    )
    digest = sha256()
    for root, name in sorted(set(found)):
        with open(root + os.sep + name, "rb", buffering=0) as source:  # noqa: PTH123
            digest.update(source.read())
    return digest.hexdigest()[:16]


class Checkpoints:
    def __init__(self, journal: Journal, games: Registry) -> None:
        self._games = games
        self._journal = journal
        self._store = journal.store
        self.stream = f"{self._store.stream}:{code_version(games)}"

    def stored(self, upto: int | None = None) -> Iterator[StoredEvent]:
        """This code's checkpoints at or before a row, latest first."""
        with suppress(StorageError):
            while (found := self._select(upto)) and _below(found[0], upto):
                yield found[0]
                upto = found[0].originator_version - 1

    def _select(self, upto: int | None) -> Sequence[StoredEvent]:
        with self._store.guarded():
            return self._store.checkpoints.select_events(self.stream, lte=upto, desc=True, limit=1)

    def load(self, stored: StoredEvent) -> Checkpoint | None:
        """The checkpoint, if it is whole and was made from today's row."""
        row = stored.originator_version
        try:
            found = msgspec.json.decode(zlib.decompress(stored.state), type=Checkpoint)
            state, public = (_typed(each, self._games) for each in (found.state, found.public))
            found = replace(found, state=state, public=public)
        except (zlib.error, msgspec.DecodeError, KeyError, TypeError, UnicodeDecodeError):
            return None
        made_from = found.heads.rows, found.heads.seal
        return found if made_from == (row, self._journal.seal_at(row)) else None

    def heads_of(self, stored: StoredEvent) -> Heads | None:
        """The heads alone, which is quicker, if it is whole."""
        with suppress(zlib.error, msgspec.DecodeError, TypeError, UnicodeDecodeError):
            return msgspec.json.decode(zlib.decompress(stored.state), type=_HeadsAlone).heads
        return None

    def latest(self, upto: int | None = None) -> Checkpoint | None:
        return next(filter(None, map(self.load, self.stored(upto))), None)

    def save(self, checkpoints: Sequence[Checkpoint]) -> None:
        """Store what can be stored. The entry that prompted this is already safe."""
        stored = [
            StoredEvent(self.stream, each.heads.rows, "checkpoint", packed(each))
            for each in checkpoints
        ]
        with suppress(StorageError), self._store.guarded():
            self._store.drop_checkpoints(keep=self.stream)  # those of other code
            for start in range(0, len(stored), _AT_ONCE):
                self._insert(stored[start : start + _AT_ONCE])

    @contextmanager
    def saved_ahead(self, checkpoint: Checkpoint) -> Iterator[None]:
        """Save one for a row that the block commits."""
        self.save([checkpoint])
        try:
            yield
        except BaseException:
            with suppress(StorageError):
                self._store.drop_notes(self.stream, checkpoint.heads.rows)
            raise

    def _insert(self, stored: list[StoredEvent]) -> None:
        try:
            self._store.checkpoints.insert_events(stored)
        except IntegrityError:  # another process saved some of them
            for one in stored:
                self._replace_unless_sound(one)

    def _replace_unless_sound(self, new: StoredEvent) -> None:
        """One that is damaged, or was saved ahead of a row that never came, has to make room."""
        row = new.originator_version
        old = next(self.stored(row), None)
        if old and old.originator_version == row:
            if self.load(old):
                return
            self._store.drop_notes(self.stream, row)
        with suppress(IntegrityError):
            self._store.checkpoints.insert_events([new])


def packed(checkpoint: Checkpoint) -> bytes:
    states = (replace(each, games={}) for each in (checkpoint.state, checkpoint.public))
    stored = Checkpoint(checkpoint.heads, checkpoint.position, *states)
    return zlib.compress(msgspec.json.encode(stored), zlib.Z_BEST_SPEED)


def packed_state(state: State) -> bytes:
    return zlib.compress(msgspec.json.encode(replace(state, games={})), zlib.Z_BEST_SPEED)


def unpacked_state(data: bytes, empty: State) -> State:
    return _typed(msgspec.json.decode(zlib.decompress(data), type=State), registry_of(empty))


def _below(stored: StoredEvent, upto: int | None) -> bool:
    """A damaged file can answer with anything, even the same checkpoint for ever."""
    row = stored.originator_version
    return type(row) is int and row > 0 and (upto is None or row <= upto)


def _typed(state: State, games: Registry) -> State:
    """Give back their types to the parts that belong to a game."""
    games = games.with_files(state.game_files)
    buckets = {key: _with_sheets(games, each) for key, each in state.subjects.buckets.items()}
    tables = {
        game: _as(type(games[game].game.empty_table), table) for game, table in state.tables.items()
    }
    return replace(
        state, subjects=replace(state.subjects, buckets=buckets), tables=tables, games=games
    )


def _with_sheets(games: Registry, characters: dict[int, Character]) -> dict[int, Character]:
    return {
        who: replace(each, sheet=_as(games[each.game].game.sheet_type, each.sheet))
        if each.game
        else each
        for who, each in characters.items()
    }


def _as(struct: type[Any], data: Any) -> Any:
    return msgspec.convert(data, struct, str_keys=True)
