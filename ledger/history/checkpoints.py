"""Checkpoints: a disposable cache of the folds, so that opening does not replay years of play.

They lie outside the hash chain. One that is damaged, made by other code or made from other
rows is passed over, and the journal gives the same answer without it.
"""

import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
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
from ...domain.registry import Registry
from .. import journal
from ..journal.journal import Journal
from ..journal.rows import Position
from .heads import Heads

EVERY = 500  # rows or entries, or one for each character where the state is as large as that


class Checkpoint(msgspec.Struct, frozen=True):
    """The heads after a row, and the GM's and the players' state on the line that it made."""

    heads: Heads
    position: Position
    state: State
    public: State


@cache
def code_version(games: Registry) -> str:
    """A digest of the code that folds, so that nobody has to remember to raise a number."""
    packages = [Path(each.__path__[0]) for each in (domain, projections, journal)]
    folders = [*packages, Path(__file__).parent, *(each.game.folder for each in games.values())]
    outermost = {it for it in folders if not any(other in it.parents for other in packages)}
    # os.walk, since this runs at every start and Path.rglob takes twice as long.
    found = (
        (root, name)
        for folder in outermost
        for root, _, names in os.walk(folder)
        for name in names
        if name.endswith(".py")
    )
    sources = (Path(root, name) for root, name in sorted(set(found)))
    return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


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
        seals = [each.hash for each in self._journal.rows(row - 1, row)]
        return found if found.heads.rows == row and seals == [found.heads.seal] else None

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
            try:
                self._store.checkpoints.insert_events(stored)
            except IntegrityError:  # another process saved some of them
                for one in stored:
                    with suppress(IntegrityError):
                        self._store.checkpoints.insert_events([one])


def packed(checkpoint: Checkpoint) -> bytes:
    states = (replace(each, games={}) for each in (checkpoint.state, checkpoint.public))
    stored = Checkpoint(checkpoint.heads, checkpoint.position, *states)
    return zlib.compress(msgspec.json.encode(stored), zlib.Z_BEST_SPEED)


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
