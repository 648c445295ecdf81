"""`History`: a journal with its heads and states, kept up to date and changed in transactions."""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from threading import RLock
from typing import Any, TypeVar

from ...domain.core.errors import StorageError
from ...domain.core.names import listed
from ...domain.entries import Entry
from ...domain.registry import Registry
from ..journal.journal import Conflict, Journal
from ..journal.rows import Operation, OperationKind, Position, Row
from ..storage import Store
from ..storage.row_format import UPGRADE, TooNew
from .checkpoints import EVERY, Checkpoint, Checkpoints
from .fast_forwards import FastForwards
from .heads import Heads
from .lines import Lines
from .states import Audience, States, View

T = TypeVar("T")
_PATIENCE = 60  # seconds of losing to other writers


class History:
    def __init__(
        self, store: Store, games: Registry, *, checkpoints: bool = True, upto: int | None = None
    ) -> None:
        self.store = store
        self.games = games
        self._upto = upto
        self.lock = RLock()  # for whoever shares this between threads
        self.journal = Journal(store, games)
        self.lines = Lines(self.journal)
        self.checkpoints = Checkpoints(self.journal, games) if checkpoints else None
        self.states = States(games.empty_state(), self.lines, self.checkpoints, players=False)
        self.public = States(games.empty_state(), self.lines, self.checkpoints, players=True)
        self.heads = Heads()
        self.fast_forwards = FastForwards(self.journal)
        self.on_commit: Callable[[range], None] = lambda rows: None  # hears of our own rows
        self._checked_rules: object = None
        self._missing_games: set[str] = set()
        self._due: list[tuple[Heads, Position]] = []
        if self.checkpoints and (latest := self.checkpoints.latest(upto)):
            self.heads = latest.heads
            self.states.take(latest)
            self.public.take(latest)
        self._checkpointed = self.heads.rows

    def view(self, audience: Audience) -> View:
        """What an audience may read of this history."""
        if audience == "gm":
            return self.states.view()
        return self.public.view(None if audience == "players" else audience)

    def as_of(self, row: int) -> "History":
        """The history as it was when `row` was its last. It can stage rows, but commit none."""
        then = History(self.store, self.games, upto=row)
        then.catch_up()
        return then

    def catch_up(self) -> None:
        """Fold the rows that have been appended since the last look."""
        for row, seal in self.journal.chained(self.heads.rows, self.heads.seal, self._upto):
            self.fold(row, seal)
        self.check_games()

    def check_games(self) -> None:
        """A campaign may have added a game that we lack, and not yet have one of its tags."""
        if self._missing_games:
            names = listed(sorted(self._missing_games))
            raise TooNew(f"{self.store.name} {UPGRADE}, or open it with its game: {names}.")

    def fold(self, row: Row, seal: str) -> None:
        operation = row.operation
        self.journal.remember(row)
        self.heads.fold(operation, seal)
        if not operation.entries or operation.base is None:
            return
        head, first = self.heads.branches[operation.branch], operation.entries[0]
        if operation.kind == "entry" and isinstance(first, Entry):
            state, distance = self.states.folded(operation.base)
            for event in first.events:
                state = event.evolve(state)
            distance += 1
        else:
            state, distance = self.states.folded(head)
        if state.rules is not self._checked_rules:
            self._checked_rules = state.rules
            self._missing_games.update(game for game in state.rules if game not in state.games)
        behind = max(distance, head.row - self._checkpointed)
        if behind >= EVERY and behind >= len(state.subjects):
            self._due.append((self.heads.copy(), head))
            self.states.anchors[head] = state
            self._checkpointed, distance = head.row, 0
        self.states.remember(head, (state, distance))

    def append(self, kind: OperationKind, request: str, by: str, when: int, **fields: Any) -> int:
        """Stage an operation inside a transaction, and give its row."""
        operation = Operation(kind, self.heads.seal, request, by, when, **fields)
        row = self.journal.stage(self.heads.rows + 1, operation)
        self.fold(row, row.hash)
        return row.originator_version

    def append_copy(self, data: bytes) -> None:
        """Stage the next row of a copy that is ahead of this one."""
        row = self.journal.stage_copy(self.heads.rows + 1, data)
        self.fold(row, row.hash)

    def seal_at(self, row: int) -> str:
        """The hash of a row, committed or staged."""
        return (
            self.heads.seal if row == self.heads.rows else self.journal.operation(row + 1).previous
        )

    def transact(self, work: Callable[[], T], *, keep: bool = True) -> T:
        """Commit all that `work` appends, or none. If another writer gets in first, start over."""
        deadline = time.monotonic() + _PATIENCE
        pause = 0.002
        while True:
            self.catch_up()
            heads, checkpointed = self.heads.copy(), self._checkpointed
            try:
                result = work()
                if keep and self.journal.commit():
                    self.on_commit(range(heads.rows + 1, self.heads.rows + 1))
                    self.fast_forwards.save()
                    self.save_checkpoints()
                return result
            except Conflict:
                if time.monotonic() > deadline:
                    raise StorageError(
                        f"{self.store.name} is too busy: others kept writing first. "
                        "Nothing was recorded; try again."
                    ) from None
            finally:
                if self.journal.discard():
                    self._go_back(heads, checkpointed)
            time.sleep(random.SystemRandom().uniform(0, pause))
            pause = min(pause * 2, 0.05)

    def _go_back(self, heads: Heads, checkpointed: int) -> None:
        self.heads, self._checkpointed = heads, checkpointed
        self._due = [due for due in self._due if due[0].rows <= heads.rows]
        self.fast_forwards.staged.clear()
        for cache in (self.lines, self.states, self.public):
            cache.forget(heads.rows)

    def save_checkpoints(self) -> None:
        """Only writers do this, so that looking at a campaign never changes its file."""
        due, self._due = self._due, []
        if due and self.checkpoints:
            with suppress(StorageError):  # the commit stands, whatever happens to its cache
                self.checkpoints.save(
                    [Checkpoint(h, at, self.states.at(at), self.public.at(at)) for h, at in due]
                )
            self.states.anchors.clear()
