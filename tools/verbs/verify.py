"""`verify`: check the hash chain."""

from collections.abc import Iterator
from contextlib import closing

from ...domain.core.blocks import Block, Line, Verbatim, notice, paragraph
from ...domain.core.names import counted
from ...ledger import Ledger
from ...ledger.maintenance.verify import TOO_NEW, VerifyResult, verify
from ...ledger.queries.reader import Reader
from ...ledger.storage import open_store
from ...ledger.storage.row_format import Damaged, TooNew
from .base import Query
from .context import Context


def verdict_blocks(verdict: VerifyResult) -> Iterator[Block]:
    for problem in verdict.problems:
        yield Line("problem", problem)
    if verdict.bad_row is None:
        yield paragraph(f"The chain is whole: {counted(verdict.rows, 'row')}.")
        yield Verbatim(f"Seal: {verdict.seal}")
    elif verdict.rows:
        yield paragraph(
            f"The rows up to {verdict.rows} are sound. To save them: salvage NEW.campaign"
        )
    if verdict.sealed_row:
        later = counted(verdict.rows - verdict.sealed_row, "sound row")
        yield paragraph(
            f"The journal extends that seal: it is row {verdict.sealed_row}, with {later} since."
        )
    if verdict.too_new:
        yield notice(TOO_NEW)
    if verdict.ignored_checkpoints:
        ignored = counted(verdict.ignored_checkpoints, "checkpoint")
        yield notice(f"{ignored} could not be used. They are only a cache.")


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
        except (Damaged, TooNew):  # the ledger will not open, so look at the store itself
            with closing(open_store(context.location)) as store:
                return context.give(self.laid_out(verify(store, self.seal, context.installed)))

    def blocks(self, answer: VerifyResult) -> Iterator[Block]:
        return verdict_blocks(answer)

    def failed(self, answer: VerifyResult) -> bool:
        return not answer.ok
