"""The pages about the record: branches, the audit, one entry, and why a value is so."""

from collections.abc import Iterator

from msgspec import Struct

from ...domain.common.pins import Omit, Pin
from ...domain.core.errors import BadInput
from ...ledger.permissions import SEE_SECRETS
from ...ledger.queries import operations
from ...ledger.queries.branches import branches as list_branches
from ...ledger.queries.diff import compare
from ...ledger.queries.reader import LATEST, Reader
from ...ledger.queries.runs import part_started
from ...ledger.queries.show import show
from ...ledger.queries.why import explain
from ...ledger.writes.corrections import Amend
from ...projections.rolls import brief, roll_of
from ..verbs.audit import Audit
from ..verbs.catalog import grammar_for
from .drawing import draw, draw_page
from .dry_runs import DryRuns
from .points import branches_holding, is_long, marks_of, prefix_of
from .served_campaign import Visit
from .subject_actions import Action, allowed
from .subject_links import names_in

MOST = 200  # rows in any one list


class BranchesQuery(Struct, frozen=True):
    first: str = ""
    second: str = ""


def branches(visit: Visit, pair: BranchesQuery) -> str:
    visit.check(SEE_SECRETS)
    with visit.archive.reading() as reader:
        sides, comparison, problem = ("", ""), None, ""
        try:
            if pair.first and pair.second:
                sides, ends = zip(*map(reader.locate, (pair.first, pair.second)), strict=True)
                comparison = compare(reader, *ends)
        except BadInput as error:
            problem = str(error)
        heads = reader.branches.items()
        return draw_page(
            "branches.html",
            visit,
            reader,
            branches=list_branches(reader),
            ahead={name for name, end in heads if reader.shared(reader.head, end) < end.length},
            marks=marks_of(reader),
            begun=bool(reader.last()),
            pair=pair,
            sides=sides,
            comparison=comparison,
            problem=problem,
            operations=operations.operations(reader, LATEST)[::-1],
            most=MOST,
        )


def audit(visit: Visit) -> str:
    visit.check(Audit)
    archive = visit.archive
    with archive.reading() as reader:
        found, names = archive.audit(reader), names_in(reader.state())
        return draw_page(
            "audit.html", visit, reader, audit=found, names=names, most=MOST, still=is_long(reader)
        )


class DetailQuery(Struct, frozen=True):
    at: str = ""
    path: str = ""


def _telling(reader: Reader, number: int) -> Iterator[Action]:
    """The GM's say in who hears of an entry."""
    yield Action("Reveal", f"reveal {number}", confirm=f"Show #{number} to the players?")
    for label, verb in (("Pin to the recap", Pin), ("Keep out of the recap", Omit)):
        yield Action(label, f"{grammar_for(reader.games).word_for(verb)} {number}")


def entry(visit: Visit, query: DetailQuery) -> str:
    with visit.archive.reading() as reader:
        shown = show(reader, query.at)
        number = shown.entry.number
        if shown.standing:
            branch, end = reader.locate(query.at)
            step = reader.step(end)
            part, rolled, sentence = part_started(step.entry), roll_of(step), brief(step)
        else:
            branch = branches_holding(reader, [number]).get(number, "")
            part, rolled, sentence = None, None, shown.entry.text
        corrects = shown.standing and branch == reader.branch and visit.access.may(Amend)
        actions = allowed(DryRuns(reader), _telling(reader, number)) if corrects else []
        return draw(
            "entry.html",
            shown=shown,
            at=query.at,
            branch=branch,
            prefix=prefix_of(branch, reader) if branch else "",
            part=part,
            rolled=rolled,
            sentence=sentence,
            corrects=corrects,
            actions=actions,
            live=not is_long(reader),
        )


def why(visit: Visit, query: DetailQuery) -> str:
    with visit.archive.reading() as reader:
        branch, end = reader.locate(query.at)
        found = explain(reader, query.path, end)
        names, prefix = names_in(reader.state(end)), prefix_of(branch, reader)
        return draw(
            "why.html",
            why=found,
            at=query.at,
            live=not is_long(reader),
            names=names,
            prefix=prefix,
            most=MOST,
        )
