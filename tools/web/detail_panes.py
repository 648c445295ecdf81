"""The panes that open over a page: one entry, and why a value is so."""

from collections.abc import Iterator

from msgspec import Struct

from ...domain.common.pins import Omit, Pin
from ...ledger.queries.reader import Reader
from ...ledger.queries.runs import part_started
from ...ledger.queries.show import show
from ...ledger.queries.why import explain
from ...ledger.writes.corrections import Amend
from ...projections.rolls import brief, roll_of
from ..verbs.catalog import grammar_for
from .drawing import draw
from .dry_runs import DryRuns
from .paging import LONGEST_LIST
from .points import branches_holding, is_long, prefix_of
from .served_campaign import Visit
from .subject_actions import Action, allowed
from .subject_links import names_in


class DetailQuery(Struct, frozen=True):
    at: str = ""
    path: str = ""


def _audience_actions(reader: Reader, number: int) -> Iterator[Action]:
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
        actions = allowed(DryRuns(reader), _audience_actions(reader, number)) if corrects else []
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
            most=LONGEST_LIST,
        )
