"""`Client`: one user of a history, whose requests each count once."""

import os
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from ...domain.core.errors import BadInput
from ...domain.core.field_text import new_name
from ...domain.notation.tokens import checked
from ..history.history import History
from ..permissions import Access
from ..queries.reader import Reader, reader_for
from .receipts import Receipt, receipt
from .repeats import first_receipt
from .scripts import ScriptResult
from .writer import Roller, Writer, WriteResult

T = TypeVar("T", Receipt, ScriptResult)


def _roll(sides: int) -> int:
    return random.SystemRandom().randint(1, sides)


class Client:
    """Knows its user's rights and branch, and the head that they last saw."""

    def __init__(self, history: History, access: Access, branch: str | None = None) -> None:
        self.history = history
        self.access = access._replace(by=new_name(checked(access.by)))
        self.roller: Roller = _roll
        self.folder: Path | None = Path()  # where `rules load` looks; None forbids files
        self._branch = branch
        self._seen: Reader | str = ""  # the head that the author last saw
        self._previewed: dict[str, str] = {}
        with self.reading():
            pass

    def last_seen(self) -> Reader:
        """The campaign as it was when last read or written, without asking the store."""
        return reader_for(self.history, self.access, self._branch)

    def saw(self, token: str) -> None:
        """Say which head the author has been shown, where that is not the one last read."""
        self._seen = token

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        """A reader of the campaign as it now is. Other threads wait until the block ends.

        A write inside the block lets them in while it waits for its turn, or makes a backup.
        """
        with self.history.lock:
            self.history.catch_up()
            reader = self.last_seen()
            self._seen = reader
            yield reader

    def recorded(self, request_id: str) -> Receipt | None:
        """What a retry of a request would be told, if it is in the journal."""
        with self.reading():
            writer = self._writer(self._stored_id(request_id))
            row = self.history.journal.first_row_of(writer.request, self.history.heads.rows)
            return first_receipt(writer, row, None) if row else None

    def _receipt_for(
        self,
        work: Callable[[Writer], WriteResult],
        request: str | None,
        dry_run: bool,
        seen: str | None,
    ) -> Receipt:
        def first_time(writer: Writer) -> Receipt:
            before, behind = writer.reader(), writer.stale
            done = work(writer)
            answer = receipt(self.history, writer.reader(), done, recorded=not dry_run)
            # A head stands for all that its holder has seen, so it skips no other writer's entry.
            if dry_run:
                writer.stale = behind and not done.preview
                answer = replace(answer, head=before.token)
            elif done.row is None:
                writer.stale = False
            return replace(answer, head=_token(seen or self._seen)) if writer.stale else answer

        def repeated(writer: Writer, row: int) -> Receipt:
            return first_receipt(writer, row, work)

        return self._transact(first_time, repeated, request, dry_run, seen)

    def _writer(self, request: str, dry_run: bool = False) -> Writer:
        roller = None if dry_run else self.roller
        writer = Writer(self.history, self.access, request, roller, self._branch)
        writer.folder, writer.dry_run = self.folder, dry_run
        writer.previewed = self._previewed
        return writer

    def _transact(
        self,
        work: Callable[[Writer], T],
        repeated: Callable[[Writer, int], T],
        request_id: str | None,
        dry_run: bool,
        seen: str | None,
    ) -> T:
        """Do `work` in a transaction or, if its request is already in a row, answer `repeated`."""
        history = self.history
        request = new_request_id() if request_id is None else self._stored_id(request_id)
        unfinished: list[object] = []
        last_seen: Reader | str

        def attempt() -> tuple[T, Writer]:
            writer = self._writer(request, dry_run)
            writer.unfinished = unfinished
            writer.stale = not writer.reader().is_at(last_seen)
            row = history.journal.first_row_of(request, history.heads.rows) if request_id else 0
            return (repeated(writer, row) if row else work(writer)), writer

        with history.lock:
            last_seen = seen or self._seen
            result, writer = history.transact(attempt, keep=not dry_run)
            if not dry_run:
                self._branch = writer.branch
            if not writer.stale:
                self._seen = self.last_seen()
        if writer.ended_session and not dry_run:
            return replace(result, warnings=result.warnings + self._after_session())
        return result

    def _after_session(self) -> tuple[str, ...]:
        """Do what follows the end of a session, and give any warnings."""
        return ()

    def _stored_id(self, request_id: str) -> str:
        """The id as it is stored, so that one player's never passes for another's or the GM's."""
        if not 0 < len(checked(request_id)) <= 200:
            raise BadInput("A request id has 1 to 200 characters.")
        owner = self.access.seat or "players"
        return f"{owner}/{request_id}" if self.access.players else request_id


def _token(seen: Reader | str) -> str:
    return seen if isinstance(seen, str) else seen.token


def new_request_id() -> str:
    return os.urandom(8).hex()
