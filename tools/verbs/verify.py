"""`verify`: check the hash chain."""

from contextlib import closing

from ...domain.core.names import counted
from ...ledger import Ledger
from ...ledger.journal.rows import Damaged
from ...ledger.maintenance.verify import VerifyResult, verify
from ...ledger.queries.reader import Reader
from ...ledger.storage import open_store
from ..terminal.screen import Screen
from .base import Query
from .context import Context


def draw_verdict(verdict: VerifyResult, screen: Screen) -> None:
    for problem in verdict.problems:
        screen.say(problem, "problem")
    if verdict.bad_row is None:
        screen.say(f"The chain is whole: {counted(verdict.rows, 'row')}.")
        screen.plain([f"Seal: {verdict.seal}"])
    elif verdict.rows:
        screen.say(f"The rows up to {verdict.rows} are sound. To save them: salvage NEW.campaign")
    if verdict.sealed_row:
        later = counted(verdict.rows - verdict.sealed_row, "sound row")
        screen.say(
            f"The journal extends that seal: it is row {verdict.sealed_row}, with {later} since."
        )
    if verdict.ignored_checkpoints:
        ignored = counted(verdict.ignored_checkpoints, "checkpoint")
        screen.say(f"{ignored} could not be used. They are only a cache.", "notice")


class Verify(Query, frozen=True):
    """Check the hash chain and name the first bad row; with `seal`, that it extends that seal."""

    usage = "verify"
    example = "verify"
    job = "Trust"
    reads_journal = True

    seal: str | None = None

    def ask(self, ledger: Ledger, reader: Reader) -> VerifyResult:
        return ledger.verify(self.seal)

    def run(self, context: Context) -> int:
        try:
            return Query.run(self, context)
        except Damaged:  # the ledger will not open, so look at the store itself
            with closing(open_store(context.location)) as store:
                return self.give(verify(store, self.seal), context)

    def draw(self, answer: VerifyResult, screen: Screen) -> None:
        draw_verdict(answer, screen)

    def failed(self, answer: VerifyResult) -> bool:
        return not answer.ok
