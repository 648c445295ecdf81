"""Checking the hash chain, a seal, and the checkpoints."""

import re

from msgspec import Struct

from ...domain.core.errors import BadInput
from ...domain.registry import SHIPPED_GAMES, Registry
from ..history.checkpoints import Checkpoint, Checkpoints, packed
from ..history.history import History
from ..journal.rows import Position
from ..storage import Store
from ..storage.row_format import Damaged


class VerifyResult(Struct, frozen=True):
    ok: bool
    rows: int  # that are sound, counting from the first
    seal: str  # of the last of those
    bad_row: int | None
    sealed_row: int | None  # the row that the given seal names
    checkpoints: int  # that agree with a replay
    ignored_checkpoints: int  # damaged or out of date, and so never used
    problems: tuple[str, ...]


def verify(store: Store, seal: str | None = None, games: Registry = SHIPPED_GAMES) -> VerifyResult:
    """Replay every row from the first, trusting nothing."""
    seal = seal and seal.strip().lower()
    if seal is not None and not re.fullmatch("[0-9a-f]{16,64}", seal):
        raise BadInput("A seal is 64 hexadecimal digits, as `seal` prints it, or its first 16.")
    history = History(store, games, checkpoints=False)
    cache = Checkpoints(history.journal, games)
    unchecked = {each.originator_version for each in cache.stored()}
    problems: list[str] = []
    bad_row = sealed_row = None
    agreed = ignored = 0
    try:
        for row, digest in history.journal.chained(0, ""):
            history.fold(row, digest)
            number = row.originator_version
            if seal and digest.startswith(seal):
                sealed_row = number
            if number in unchecked:
                unchecked.remove(number)
                stored = next(cache.stored(number), None)
                head = history.heads.branches.get(row.operation.branch)
                # The same bytes settle it, and are quicker to make than a checkpoint is to read.
                if stored and head and stored.state == packed(_replayed(history, head)):
                    agreed += 1
                elif not (checkpoint := stored and cache.load(stored)):
                    ignored += 1
                elif _agrees(history, checkpoint):
                    agreed += 1
                else:
                    problems.append(f"The checkpoint at row {number} disagrees with the journal.")
        if not history.heads.rows:
            raise Damaged(store.name, 1, "is missing")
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
    heads, ignored = history.heads, ignored + len(unchecked)
    return VerifyResult(
        not problems, heads.rows, heads.seal, bad_row, sealed_row, agreed, ignored, tuple(problems)
    )


def _agrees(history: History, checkpoint: Checkpoint) -> bool:
    at = checkpoint.position
    return at in history.heads.branches.values() and checkpoint == _replayed(history, at)


def _replayed(history: History, at: Position) -> Checkpoint:
    return Checkpoint(history.heads, at, history.states.at(at), history.public.at(at))
