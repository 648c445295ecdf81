"""The verbs that show whether the record can be trusted."""

from contextlib import closing

from ...domain.core.names import counted
from ...ledger.journal.rows import Damaged
from ...ledger.maintenance import audit
from ...ledger.maintenance.verify import VerifyResult, verify
from ...ledger.queries.reader import Reader
from ...ledger.storage import open_store
from ..terminal.screen import Screen, local_time
from .context import Context, Query

_HEADINGS = {
    "drift": "Drift: today's rules disagree with the record",
    "waiver": "Waivers",
    "set": "Set by hand",
    "correction": "Corrections",
    "typed-dice": "Typed dice",
    "abandoned-roll": "Abandoned rolls",
}


def _draw_verdict(verdict: VerifyResult, screen: Screen) -> None:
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

    seal: str | None = None

    def read(self, reader: Reader) -> VerifyResult:
        return verify(reader.history.store, self.seal)

    def run(self, context: Context) -> int:
        try:
            return Query.run(self, context)
        except Damaged:  # the ledger will not open, so look at the store itself
            with closing(open_store(context.location)) as store:
                return self.give(verify(store, self.seal), context)

    def draw(self, answer: VerifyResult, screen: Screen) -> None:
        _draw_verdict(answer, screen)

    def failed(self, answer: VerifyResult) -> bool:
        return not answer.ok


class Seal(Query, frozen=True):
    """Print the hash of the last row. Post it to the table, to check against later."""

    usage = "seal"
    example = "seal"
    job = "Trust"

    def read(self, reader: Reader) -> str:
        return reader.seal

    def draw(self, answer: str, screen: Screen) -> None:
        screen.plain([answer])


class Audit(Query, frozen=True):
    """Decide every entry again, and list waivers, sets, corrections and doubtful dice."""

    usage = "audit"
    example = "audit"
    job = "Trust"

    def read(self, reader: Reader) -> audit.Audit:
        return audit.audit(reader)

    def run(self, context: Context) -> int:
        try:
            return Query.run(self, context)
        except Damaged:
            with closing(open_store(context.location)) as store:
                return self.give(audit.Audit(False, verify(store), 0, ()), context)

    def draw(self, answer: audit.Audit, screen: Screen) -> None:
        _draw_verdict(answer.chain, screen)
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
