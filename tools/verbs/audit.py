"""`audit`: decide every entry again, and list what was done by hand."""

from collections.abc import Iterator
from contextlib import closing

from ...domain.core.blocks import BLANK, Block, Line, heading, paragraph
from ...domain.core.names import counted
from ...ledger import Ledger
from ...ledger.maintenance import audit
from ...ledger.maintenance.verify import verify
from ...ledger.queries.reader import Reader
from ...ledger.storage import open_store
from ...ledger.storage.row_format import Damaged
from .base import Query
from .context import Context
from .times import when_and_by
from .verify import verdict_blocks

_HEADINGS = {
    "drift": "Drift: today's rules disagree with the record",
    "waiver": "Waivers",
    "set": "Set by hand",
    "correction": "Corrections",
    "typed-dice": "Typed dice",
    "abandoned-roll": "Abandoned rolls",
}


class Audit(Query, frozen=True):
    """Decide every entry again, and list waivers, sets, corrections and doubtful dice."""

    usage = "audit"
    example = "audit"
    job = "Trust"
    reads_journal = True

    def ask(self, ledger: Ledger, reader: Reader) -> audit.Audit:
        return ledger.audit(reader)

    def run(self, context: Context) -> int:
        try:
            return Query.run(self, context)
        except Damaged:
            with closing(open_store(context.location)) as store:
                return context.give(
                    self.laid_out(audit.Audit(False, verify(store, games=context.installed), 0, ()))
                )

    def failed(self, answer: audit.Audit) -> bool:
        return not answer.ok

    def blocks(self, answer: audit.Audit) -> Iterator[Block]:
        yield from verdict_blocks(answer.chain)
        if answer.chain.bad_row is not None:
            return
        drifted = sum(finding.kind == "drift" for finding in answer.findings)
        checked = f"{counted(answer.entries, 'entry', 'entries')} checked"
        yield paragraph(f"{checked}; {drifted} drifted." if drifted else f"{checked}.")
        for kind, title in _HEADINGS.items():
            if findings := [finding for finding in answer.findings if finding.kind == kind]:
                yield BLANK
                yield heading(title)
                for finding in findings:
                    yield from _finding_lines(finding)


def _finding_lines(it: audit.Finding) -> Iterator[Line]:
    first = Line("text", it.text, 1, "" if it.kind == "correction" else f"#{it.number}")
    below = len(first.margin)
    yield first
    yield Line("notice", " · ".join(filter(None, [it.detail, when_and_by(it.time, it.by)])), below)
    if end := it.undone:
        yield Line("warning", f"{end.how.capitalize()} {when_and_by(end.time, end.by)}", below)
