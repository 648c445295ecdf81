"""`audit`: decide every entry again, and list what was done by hand."""

from contextlib import closing

from ...domain.core.names import counted
from ...ledger import Ledger
from ...ledger.journal.rows import Damaged
from ...ledger.maintenance import audit
from ...ledger.maintenance.verify import verify
from ...ledger.queries.reader import Reader
from ...ledger.storage import open_store
from ..terminal.screen import Screen, local_time
from .base import Query
from .context import Context
from .verify import draw_verdict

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
                return self.give(audit.Audit(False, verify(store), 0, ()), context)

    def draw(self, answer: audit.Audit, screen: Screen) -> None:
        draw_verdict(answer.chain, screen)
        if answer.chain.bad_row is not None:
            return
        drifted = sum(finding.kind == "drift" for finding in answer.findings)
        entries = counted(answer.entries, "entry", "entries")
        screen.say(
            f"{entries} checked" + f"; {drifted} drifted." * bool(drifted) + "." * (not drifted)
        )
        for kind, heading in _HEADINGS.items():
            if findings := [finding for finding in answer.findings if finding.kind == kind]:
                screen.say(f"\n{heading}", "head")
                for it in findings:
                    label = f"#{it.number}  " * (kind != "correction")
                    screen.say(label + it.text, indent=1)
                    said = [it.detail] * bool(it.detail) + [f"{local_time(it.time)} by {it.by}"]
                    screen.say(" · ".join(said), "notice", len(label) + 1)
                    if end := it.undone:
                        ended = f"{end.how.capitalize()} {local_time(end.time)} by {end.by}"
                        screen.say(ended, "warning", len(label) + 1)

    def failed(self, answer: audit.Audit) -> bool:
        return not answer.ok
