"""A reading verb's answer, for the command bar."""

from collections.abc import Iterable
from itertools import groupby

from msgspec import Struct

from ...domain.core.blocks import Block, Line, Verbatim
from ...domain.core.errors import BadInput
from ...domain.notation.tokens import tokenize
from ..verbs.base import Query, Tool, tool_for
from ..verbs.catalog import grammar_for
from .drawing import draw
from .served_campaign import Visit

_MOST_SHOWN = 100_000  # characters


def answer(visit: Visit, tool: Tool, line: str) -> str:
    if not isinstance(tool, Query):
        verb = tool.usage.split()[0]
        raise BadInput(f"{verb} is for the terminal. Here, All commands lists what can be entered.")
    visit.check(tool)
    archive = visit.archive
    with archive.reading() as reader:
        found = tool.answer(archive, reader)
    blocks, cut = last_part(found.blocks, _MOST_SHOWN)
    runs = [(kind.__name__, list(run)) for kind, run in groupby(blocks, type)]
    return draw("answer.html", line=line, runs=runs, cut=cut)


def last_part(blocks: Iterable[Block], room: int) -> tuple[list[Block], bool]:
    """The last lines and rows that fill `room` characters, and whether any were left out."""
    kept: list[Block] = []
    for block in reversed(list(blocks)):
        if room <= 0:
            return kept[::-1], True
        if isinstance(block, Line | Verbatim):
            room -= len(block.text) + 1
        else:
            for index in reversed(range(len(block.rows))):
                room -= sum(len(cell) + 1 for cell in block.rows[index])
                if room <= 0 and index:
                    return [block._replace(rows=block.rows[index:]), *kept[::-1]], True  # type: ignore[arg-type]
        kept.append(block)
    return kept[::-1], False


class AskQuery(Struct, frozen=True):
    line: str


def ask(visit: Visit, query: AskQuery) -> str:
    """A reading verb behind a button. It enters nothing, so it skips the outbox."""
    games = visit.ledger.games
    if (tool := tool_for(tokenize(query.line), grammar_for(games), games)) is None:
        raise BadInput("That line is not a question.")
    return answer(visit, tool, query.line)
