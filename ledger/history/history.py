"""`History`: a journal with its heads and states, kept up to date and changed in transactions."""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from ...domain.core.errors import StorageError
from ...domain.core.names import listed
from ...domain.core.state import State
from ...domain.registry import Registry
from ..journal.journal import Conflict, Journal
from ..journal.rows import Operation, OperationKind, Position, Row
from ..storage import Store
from ..storage.row_format import UPGRADE, TooNew
from .checkpoints import EVERY, Checkpoint, Checkpoints, code_version
from .fast_forwards import FastForwards
from .heads import Heads
from .index.pages import Source
from .lines import Lines
from .locks import ReleasableLock
from .states import States
from .views import Audience, View, Views
from .write_turn import WriteTurn, too_busy

T = TypeVar("T")
LONG = 200  # entries: whoever has decided as many takes a turn to commit them
_PATIENCE = 60  # seconds of losing to other writers


class History:
    def __init__(
        self, store: Store, games: Registry, *, checkpoints: bool = True, upto: int | None = None
    ) -> None:
        self.store = store
        self.games = games
        self._upto = upto
        self.lock = ReleasableLock()  # for whoever shares this between threads
        self.journal = Journal(store, games)
        self.heads = Heads()
        self.lines = Lines(self.journal, lambda: self.heads.runs)
        self.checkpoints = Checkpoints(self.journal, games) if checkpoints else None
        empty, code = games.empty_state(), partial(code_version, games)
        self.states = States(empty, self.lines, self.checkpoints, players=False)
        self.public = States(empty, self.lines, self.checkpoints, players=True)
        source = partial(Source, self.journal, self.lines, code, lambda: self.heads.rows)
        self._gm_views = Views(source(players=False), self.states, empty)
        self._players_views = Views(source(players=True), self.public, empty)
        self.fast_forwards = FastForwards(self.journal)
        self.on_commit: Callable[[range], None] = lambda rows: None  # hears of our own rows
        self._missing_games: set[str] = set()
        self._due: list[tuple[Heads, Position]] = []
        self._unfolded: Position | None = None  # the latest head, while its state is put off
        self._decided = 0  # entries, in the rows that are staged
        if self.checkpoints and (latest := self.checkpoints.latest(upto)):
            self.heads = latest.heads
            self.states.take(latest)
            self.public.take(latest)
        self._checkpointed = self._tried = self.heads.rows

    def view(self, audience: Audience) -> View:
        """What an audience may read of this history."""
        if audience == "gm":
            return self._gm_views.of()
        return self._players_views.of(None if audience == "players" else audience)

    def as_of(self, row: int) -> "History":
        """The history as it was when `row` was its last. It can stage rows, but commit none."""
        then = History(self.store, self.games, upto=row)
        then.catch_up()
        return then

    def catch_up(self) -> None:
        """Fold the rows that have been appended since the last look."""
        for row, seal in self.journal.chained(self.heads.rows, self.heads.seal, self._upto):
            self.fold(row, seal)
        self.settle()
        self.check_games()

    def check_games(self) -> None:
        """A campaign may have added a game that we lack, and not yet have one of its tags."""
        if self._missing_games:
            names = listed(sorted(self._missing_games))
            raise TooNew(f"{self.store.name} {UPGRADE}, or open it with its game: {names}.")

    def fold(self, row: Row, seal: str) -> None:
        """Fold a row into the heads. Its state is put off until a checkpoint is due, or `settle`.

        So what is soon undone or corrected is never applied, and a correction of an early entry
        costs no replay that the next one would throw away.
        """
        operation, heads = row.operation, self.heads
        self.journal.remember(row)
        heads.fold(operation, seal)
        if operation.entries and operation.base is not None:
            self._unfolded = head = heads.branches[operation.branch]
            if heads.rows - self._tried >= EVERY:
                self._tried = heads.rows
                if known := self.states.near(head):
                    self._folded(head, *known)

    def settle(self) -> None:
        """Fold the state that was put off, if any."""
        if (head := self._unfolded) is None:
            return
        self._unfolded = None
        if head.row == self.heads.rows:  # a checkpoint can stand only for the last row
            self._folded(head, *self.states.folded(head))
        for branch in {self.heads.working, self.heads.published}:
            self._check_rules(self._gm_views.state(self.heads.branches[branch]))

    def _folded(self, head: Position, state: State, distance: int) -> None:
        self._check_rules(state)
        behind = max(distance, head.row - self._checkpointed)
        if behind >= EVERY and behind >= len(state.subjects):
            if self.checkpoints:
                self._due.append((self.heads.copy(), head))
            self.states.anchor(head, state)
            self._checkpointed = self._tried = head.row

    def _check_rules(self, state: State) -> None:
        self._missing_games.update(game for game in state.rules if game not in state.games)

    def append(self, kind: OperationKind, request: str, by: str, when: int, **fields: Any) -> int:
        """Stage an operation inside a transaction, and give its row."""
        operation = Operation(kind, self.heads.seal, request, by, when, **fields)
        return self._staged(self.journal.stage(self.heads.rows + 1, operation))

    def remember_ahead(self, length: int, state: State, public: State) -> None:
        """Give the states at a length of the line that the next row will make."""
        position = Position(self.heads.rows + 1, length)
        # Nobody else knows them, so they count as far from any checkpoint, and the row gets one.
        self.states.remember(position, (state, length))
        self.public.remember(position, (public, length))

    def append_copy(self, data: bytes) -> None:
        """Stage the next row of a copy that is ahead of this one."""
        self._staged(self.journal.stage_copy(self.heads.rows + 1, data))

    def _staged(self, row: Row) -> int:
        self.fold(row, row.hash)
        if head := self._unfolded:
            self._unfolded = None
            self._folded(head, *self.states.folded(head))
        self._decided += row.operation.added
        return row.originator_version

    def seal_at(self, row: int) -> str:
        """The hash of a row, committed or staged."""
        return (
            self.heads.seal if row == self.heads.rows else self.journal.operation(row + 1).previous
        )

    def transact(self, work: Callable[[], T], *, keep: bool = True) -> T:
        """Commit all that `work` appends, or none. If another writer gets in first, start over.

        Nobody waits for the first attempt. If that was long and it loses, others wait for the next.
        """
        deadline, pause, turn = time.monotonic() + _PATIENCE, 0.002, WriteTurn(self.store)
        try:
            while True:
                with suppress(Conflict):
                    return self._attempt(work, keep, turn)
                if self._decided > 1:
                    turn.take()
                if turn.is_taken():
                    with self.lock.released():
                        deadline += turn.wait()
                elif time.monotonic() > deadline and not turn.ours:
                    raise too_busy(self.store)
                time.sleep(random.SystemRandom().uniform(0, pause))
                pause = min(pause * 2, 0.05)
        finally:
            turn.give_up()

    def _attempt(self, work: Callable[[], T], keep: bool, turn: WriteTurn) -> T:
        self.catch_up()
        heads, checkpointed, self._decided = self.heads.copy(), self._checkpointed, 0
        try:
            result = work()
            if keep and self.journal.staged:
                self._commit(turn)
                self.on_commit(range(heads.rows + 1, self.heads.rows + 1))
                self.fast_forwards.save()
                turn.give_up()
                self.save_checkpoints()
            return result
        finally:
            if self.journal.discard():
                self._go_back(heads, checkpointed)

    def _commit(self, turn: WriteTurn) -> None:
        if self._decided < LONG:
            self.journal.commit(unless=turn.is_taken)
            return
        # A correction's checkpoint goes in first, or each open table would replay it for itself.
        early = self._checkpoints_of(self._due[-1:]) if self.journal.staged == 1 else []
        if not turn.take() or self.journal.is_behind():
            raise Conflict
        if self.checkpoints and early:
            with self.checkpoints.saved_ahead(early[0]):
                self.journal.commit()
            self._due.pop()
        else:
            self.journal.commit()

    def _go_back(self, heads: Heads, checkpointed: int) -> None:
        self.heads, self._unfolded = heads, None
        self._checkpointed = self._tried = checkpointed
        self._due = [due for due in self._due if due[0].rows <= heads.rows]
        self.fast_forwards.staged.clear()
        for cache in (self.lines, self.states, self.public):
            cache.forget(heads.rows)

    def _checkpoints_of(self, due: list[tuple[Heads, Position]]) -> list[Checkpoint]:
        return [Checkpoint(heads, at, self.states.at(at), self.public.at(at)) for heads, at in due]

    def save_checkpoints(self) -> None:
        due, self._due = self._due, []
        if due and self.checkpoints and self.store.writable:
            with suppress(StorageError):  # the commit stands, whatever happens to its cache
                self.checkpoints.save(self._checkpoints_of(due))
                self.states.anchors.clear()
