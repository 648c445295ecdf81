"""Checking the hash chain, a seal, and the checkpoints."""

import re

from eventsourcing.persistence import StoredEvent
from msgspec import Struct
from msgspec.structs import replace

from ...domain.core.errors import BadInput
from ...domain.registry import SHIPPED_GAMES, Registry
from ..history.checkpoints import Checkpoint, Checkpoints, packed
from ..history.heads import Heads
from ..history.history import History
from ..journal.journal import Journal
from ..journal.rows import Position, Row
from ..storage import Store
from ..storage.row_format import Damaged, TooNew

TOO_NEW = "To read its entries, upgrade campaign-ledger, or open the campaign with its game."


class VerifyResult(Struct, frozen=True):
    ok: bool
    rows: int  # that are sound, counting from the first
    seal: str  # of the last of those
    bad_row: int | None
    sealed_row: int | None  # the row that the given seal names
    checkpoints: int  # that agree with a replay
    ignored_checkpoints: int  # damaged or out of date, and so never used
    problems: tuple[str, ...]
    too_new: bool = False  # some rows cannot be read here, so only the chain was checked


def verify(store: Store, seal: str | None = None, games: Registry = SHIPPED_GAMES) -> VerifyResult:
    """Replay every row from the first, trusting nothing."""
    seal = seal and seal.strip().lower()
    if seal is not None and not re.fullmatch("[0-9a-f]{16,64}", seal):
        raise BadInput("A seal is 64 hexadecimal digits, as `seal` prints it, or its first 16.")
    try:
        return _verify(store, seal, _Replay(store, games))
    except TooNew:
        return replace(_verify(store, seal, _Envelopes(store)), too_new=True)


class _Envelopes:
    """Reads the chain alone, which needs no game."""

    def __init__(self, store: Store) -> None:
        self.journal, self.heads = Journal(store), Heads()
        self.agreed = self.ignored = 0  # checkpoints
        self.problems: list[str] = []

    def fold(self, row: Row, seal: str) -> None:
        self.heads.fold(row.operation, seal)

    def finish(self) -> None:
        pass


class _Replay(_Envelopes):
    """Folds the states too, and compares each checkpoint with them."""

    def __init__(self, store: Store, games: Registry) -> None:
        super().__init__(store)
        self._history = History(store, games, checkpoints=False)
        self.journal, self.heads = self._history.journal, self._history.heads
        self._checkpoints = Checkpoints(self.journal, games)
        self._stored_at = {each.originator_version for each in self._checkpoints.stored()}
        self._put_off: list[tuple[Heads, Position]] = []
        self.ignored = len(self._stored_at)

    def fold(self, row: Row, seal: str) -> None:
        history = self._history
        history.fold(row, seal)
        history.check_games()
        if row.originator_version in self._stored_at:
            head = self.heads.branches.get(row.operation.branch, Position(1, 0))
            if history.states.near(head) and history.public.near(head):
                self._compare(self.heads, head)
            else:
                self._put_off.append((self.heads.copy(), head))

    def finish(self) -> None:
        """A checkpoint that follows a long correction takes a replay of its own.

        So it gets one only if a branch still goes through it. No other gives a state.
        """
        lines, ends = self._history.lines, self.heads.branches.values()
        for heads, at in self._put_off:
            if any(end.row >= at.row and lines.shared(at, end) == at.length for end in ends):
                self._compare(heads, at)
                continue
            found = (stored := self._stored(heads)) and self._checkpoints.heads_of(stored)
            if found and found.seal == heads.seal:
                self._count(heads, agrees=found == heads)
        self._history.settle()
        self._history.check_games()

    def _stored(self, heads: Heads) -> StoredEvent | None:
        return next(self._checkpoints.stored(heads.rows), None)

    def _compare(self, heads: Heads, head: Position) -> None:
        # The same bytes settle it, and are quicker to make than a checkpoint is to read.
        if not (stored := self._stored(heads)):
            return
        if stored.state == packed(self._replayed(heads, head)):
            self._count(heads, agrees=True)
        elif found := self._checkpoints.load(stored):
            at = found.position
            agrees = at in heads.branches.values() and found == self._replayed(heads, at)
            self._count(heads, agrees=agrees)

    def _replayed(self, heads: Heads, at: Position) -> Checkpoint:
        return Checkpoint(heads, at, self._history.states.at(at), self._history.public.at(at))

    def _count(self, heads: Heads, *, agrees: bool) -> None:
        self.ignored -= 1
        if agrees:
            self.agreed += 1
        else:
            self.problems.append(f"The checkpoint at row {heads.rows} disagrees with the journal.")


def _verify(store: Store, seal: str | None, reading: _Envelopes) -> VerifyResult:
    heads, problems = reading.heads, reading.problems
    bad_row = sealed_row = None
    try:
        for row, digest in reading.journal.chained(0, ""):
            reading.fold(row, digest)
            if seal and digest.startswith(seal):
                sealed_row = row.originator_version
        if not heads.rows:
            raise Damaged(store.name, 1, "is missing")
        reading.finish()
        store.check_whole()
    except Damaged as damage:
        bad_row = damage.row
        problems.insert(0, f"Row {damage.row} {damage.problem}.")
    if problems and bad_row is None:
        problems.append(
            "Checkpoints are only a cache, and no entry is lost. To get a campaign with fresh "
            "ones and the same seal: campaign salvage NEW.campaign"
        )
    if seal and sealed_row is None:
        problems.append(
            "No sound row has that seal: rows were cut off or rewritten since it was posted, "
            "or it is another campaign's."
        )
    agreed, ignored = reading.agreed, reading.ignored
    return VerifyResult(
        not problems, heads.rows, heads.seal, bad_row, sealed_row, agreed, ignored, tuple(problems)
    )
