"""`Ledger`: an open campaign, as the tools and other programs use it."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from ..domain.core.errors import StorageError
from ..domain.core.field_text import new_name
from ..domain.notation.tokens import Phrase, Word, checked, tokenize
from ..domain.registry import SHIPPED_GAMES, Registry
from ..projections.values import Plain, all_values, value_at
from .history.heads import MAIN
from .history.history import History
from .history.locks import ReleasableLock
from .journal.rows import Position, row_decoder
from .permissions import ANY_PLAYER, SEE_SECRETS, Access, check, player_access
from .queries.reader import Reader
from .questions import Questions
from .storage import Location, MemoryStore, Store, create_store, open_store, short_name
from .writes import scripts
from .writes.batches import Batch
from .writes.client import Client, new_request_id
from .writes.dispatch import perform
from .writes.receipts import Receipt, receipt
from .writes.repeats import first_answer, rows_of
from .writes.scripts import QueryHandler, ScriptResult
from .writes.undo import offers_redo, offers_undo
from .writes.writer import Writer, WriteResult

if TYPE_CHECKING:
    from .maintenance.audit import Audit
    from .maintenance.verify import VerifyResult


class Ledger(Client, Questions):
    """An open campaign. Get one from `create` or `open`, and `close` it, or use `with`.

    Only the members that docs/api.md lists are promised to other programs.
    """

    backups = True  # whether `session end` keeps a rolling backup of a file

    @classmethod
    def create(
        cls,
        location: Location | None = None,
        *,
        title: str = "",
        rules: Iterable[str] = (),
        by: str = "GM",
        games: Registry = SHIPPED_GAMES,
    ) -> Self:
        """Start a campaign in a new file or, with no location, in memory."""
        title = new_name(checked(title or title_from(location)))
        history = History(MemoryStore(), games)
        first = Writer(
            history, Access(new_name(checked(by))), new_request_id(), None, folder=Path()
        )

        def begin() -> None:
            first.append("init", branch=MAIN, base=Position(0, 0), name=title)
            for game in [rules] if isinstance(rules, str) else rules:
                perform(first, Phrase((Word("rules"), Word("add"), Word(game))))

        history.transact(begin)
        if location is None:
            return cls(history, Access(by))
        create_store(location, (row.state for row in history.journal.stored()))
        return cls.open(location, by=by, games=games)

    @classmethod
    def open(
        cls,
        location: Location,
        *,
        by: str | None = None,
        players: bool = False,
        branch: str | None = None,
        games: Registry = SHIPPED_GAMES,
    ) -> Self:
        """Open a campaign, as the GM or with the players' view and the rights of player `by`."""
        access = ANY_PLAYER if players else Access()
        if by is not None:
            access = access._replace(by=by)
        ledger = cls.on(open_store(location), access, branch, games)
        if players and by:
            ledger.access = player_access(ledger.last_seen().state(), ledger.access.by)
        return ledger

    @classmethod
    def on(
        cls,
        store: Store,
        access: Access,
        branch: str | None = None,
        games: Registry = SHIPPED_GAMES,
    ) -> Self:
        try:
            history = History(store, games)
            history.catch_up()
            if not history.heads.rows:
                raise StorageError(f"{store.name} is damaged: its journal is empty.")
            history.save_checkpoints()  # after an upgrade, or each look would replay
            return cls(history, access, branch)
        except BaseException:
            store.close()
            raise

    @property
    def games(self) -> Registry:
        """The installed games, with the game files that the campaign had when last read."""
        with self.lock:
            return self.last_seen().games

    @property
    def name(self) -> str:
        """The campaign's location as a message may give it: without a password."""
        return self.history.store.name

    @property
    def lock(self) -> ReleasableLock:
        """Keeps other threads out, as `reading` does, but does not ask the store what is new."""
        return self.history.lock

    def with_own_lock(self) -> Self:
        """This campaign with its own lock and caches, so that a long read holds up no entry."""
        row_decoder(self.history.games)  # prepares every stored type before threads share them
        return type(self)(History(self.history.store, self.history.games), self.access)

    def on_commit(self, listener: Callable[[range], None]) -> None:
        """Have `listener` told of the rows that this open campaign writes."""
        self.history.on_commit = listener

    def index_requests(self) -> None:
        """Read the request ids now, so that the first write with one need not wait for that."""
        with self.reading() as reader:
            self.history.journal.first_row_of("", reader.rows)

    def acting(self, access: Access, branch: str | None = None) -> Self:
        """This campaign, with another user's rights. Closing either closes both."""
        other = type(self)(self.history, access, branch)
        other.roller, other.folder, other.backups = self.roller, self.folder, self.backups
        return other

    def close(self) -> None:
        with self.history.lock:
            self.history.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None
    ) -> None:
        self.close()

    def get(self, path: str, *, at: str | int | None = None) -> Plain | None:
        """The value at a path, now or just after a point. None if there is no such path."""
        with self.reading() as reader:
            return value_at(reader.state(reader.resolve(at)), path)

    def values(self, *, at: str | int | None = None) -> dict[str, Plain]:
        """Every value by its path, now or just after a point."""
        with self.reading() as reader:
            return all_values(reader.state(reader.resolve(at)))

    def seal(self) -> str:
        """The hash of the journal's last row."""
        with self.reading() as reader:
            return reader.seal

    def seal_at(self, row: int) -> str:
        """The hash of a row; empty if there is no such row."""
        return self.history.journal.seal_at(row)

    def holds_only(self, request_id: str) -> bool:
        """Whether this one request wrote every row after the first."""
        return {row.operation.request for row in self.history.journal.rows(1)} == {request_id}

    def save_as(self, location: Location) -> None:
        """Store a campaign that was made in memory."""
        check(self.access, SEE_SECRETS)
        create_store(location, (row.state for row in self.history.journal.stored()))

    def verify(self, seal: str | None = None) -> "VerifyResult":
        from .maintenance.verify import verify

        return verify(self.history.store, seal, self.history.games)

    # The next four take one of this campaign's readers, which the caller holds. They need the
    # journal, which a players' reader does not have.

    def audit(self, reader: Reader) -> "Audit":
        from .maintenance.audit import audit

        return audit(self.history, reader)

    def receipt_of(self, reader: Reader, row: int, *, recorded: bool = True) -> Receipt:
        """What a row did, as its author was told."""
        return receipt(self.history, reader, WriteResult(row), recorded=recorded)

    def offers_undo(self, reader: Reader) -> bool:
        return offers_undo(self.history, reader)

    def offers_redo(self, reader: Reader) -> bool:
        return offers_redo(self.history, reader)

    def do(
        self,
        line: str,
        *,
        request_id: str | None = None,
        dry_run: bool = False,
        seen: str | None = None,
        settle: Mapping[int, str] | None = None,
    ) -> Receipt:
        """Carry out one line of notation. When this returns, it is durable.

        A `request_id` that was recorded before counts once. An undo or a correction is refused
        if the head is no longer `seen`, by default the one that this object last read or wrote.
        """
        return self._do(tokenize(line), request_id, dry_run, seen, settle)

    def undo(self, steps: int = 1) -> Receipt:
        return self.do(f"undo {steps:d}")

    def redo(self, steps: int = 1) -> Receipt:
        return self.do(f"redo {steps:d}")

    def branch(self, name: str, *, at: str | int | None = None) -> Receipt:
        """Start a branch from the head or from a point, and switch to it."""
        where = () if at is None else (Word(str(at), key="at"),)
        return self._do(Phrase((Word("branch"), Word(checked(name), quoted=True), *where)))

    def switch(self, name: str) -> Receipt:
        return self._do(Phrase((Word("switch"), Word(name, quoted=True))))

    def merge(self, location: Location, *, conflicts: str = "", dry_run: bool = False) -> Receipt:
        """Bring in what another copy of this campaign has. That copy is only read."""
        words = Word("merge"), Word(checked(os.fspath(location)), quoted=True)
        ways = (Word(conflicts, key="conflicts"),) if conflicts else ()
        return self._do(Phrase((*words, *ways)), dry_run=dry_run)

    def run(
        self,
        script: str,
        *,
        name: str = "script",
        request_id: str | None = None,
        dry_run: bool = False,
        look: QueryHandler | None = None,
    ) -> ScriptResult:
        """Run a script's text, all or nothing. Errors give `name` and the line."""

        def work(writer: Writer) -> ScriptResult:
            # A script's later lines need dice to go on with; a dry run then shows none of them.
            writer.roller, writer.dry_run = self.roller, False
            writer.unfinished = None  # a script that loses starts again from its first line
            behind = writer.stale
            ran = scripts.run(writer, script, name, look)
            writer.stale = behind and dry_run
            return replace(ran, recorded=ran.operations > 0 and not dry_run)

        def repeated(writer: Writer, row: int) -> ScriptResult:
            rows = rows_of(writer.history, row)
            if (ran := first_answer(writer, rows, work)) is None:
                ran = ScriptResult(len(rows), 0, first_row=row)
                if look:
                    look.forget()
            return replace(ran, recorded=True, repeated=True)

        return self._transact(work, repeated, request_id, dry_run, None)

    def batch(
        self, source: str, fill: Callable[[Batch], None], *, dry_run: bool = False
    ) -> Receipt:
        """Record all that `fill` enters as one operation. It may be called more than once."""

        def work(writer: Writer) -> WriteResult:
            batch = Batch(writer)
            fill(batch)
            return batch.finish(source)

        return self._receipt_for(work, None, dry_run, None)

    def _do(
        self,
        phrase: Phrase,
        request_id: str | None = None,
        dry_run: bool = False,
        seen: str | None = None,
        settle: Mapping[int, str] | None = None,
    ) -> Receipt:
        def work(writer: Writer) -> WriteResult:
            writer.settle = settle or {}
            return perform(writer, phrase)

        return self._receipt_for(work, request_id, dry_run, seen)

    def _after_session(self) -> tuple[str, ...]:
        if not self.backups:
            return ()
        from .maintenance.backup import back_up

        with self.history.lock.released():
            return back_up(self.history.store)


def title_from(location: Location | None) -> str:
    stem = "" if location is None else short_name(location)
    words = re.findall(r"[\w']+", stem.replace("_", " "))
    return " ".join(word[0].upper() + word[1:] for word in words)[:100] or "Campaign"
