"""A step's `run`: a line of notation that is decided inside the same entry."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ..common.notes import Whisperable
from ..core import limits
from ..core.commands import Command
from ..core.errors import BadInput
from ..core.events import Event
from ..core.field_types import Scope
from ..core.ids import STRIDE, entry_of
from ..core.ruleset import admit, games_of
from ..notation.grammar import command_grammar
from ..notation.tokens import quote, tokenize
from .formula_syntax import parse_text
from .formulas import joined
from .frame import Frame
from .operators import shown

# These change the rules, or show a secret. Both are for the GM to type.
FORBIDDEN = ("rules", "calendar", "reveal", "source")


class Line(NamedTuple):
    text: str
    veiled: bool  # it holds a number or a name that players may not see


def fill_line(frame: Frame, template: str) -> Line:
    """Each value stays one word, whatever marks it holds."""
    parts, quoted = list(parse_text(template)), False
    frame.read_hidden = False
    for index in range(1, len(parts), 2):
        quoted ^= len(re.findall('["“”„]', parts[index - 1])) % 2 == 1
        who = {"who": frame.who, "target": frame.target}.get(parts[index].strip().lower())
        text = frame.state.subjects[who].name if who else shown(frame.evaluate(parts[index]))
        frame.read_hidden |= bool(who and frame.state.subjects[who].secret)
        word = text and quote(text, always=quoted or bool(who))
        parts[index] = word[1:-1] if quoted else word
    return Line(joined(parts), frame.read_hidden)


def run_line(frame: Frame, filled: Line) -> Iterator[Event]:
    ctx, chain, line = frame.ctx, frame.chain, filled.text
    frame.spend(limits.COMMAND_WORK)
    try:
        phrase = tokenize(line)
        command, faces = command_grammar(games_of(ctx.state)).parse(phrase, Scope(ctx.state))
    except BadInput as error:
        raise BadInput(f'The game file runs "{line[:200]}". {error}') from None
    assert isinstance(command, Command)
    if phrase.words[0].bare in FORBIDDEN or faces or command.story or command.waive:
        raise BadInput(f'A game file cannot run "{line[:200]}".')
    if isinstance(command, Whisperable) and (frame.secret or filled.veiled):
        command = replace(command, secret=True)
    admit(ctx, command)
    # Each command needs ids of its own for what it makes, as many as `copies=` can take.
    before = ctx.number, chain.secret, chain.veiled
    ctx.number = entry_of(ctx.number) + chain.commands * limits.COPIES * STRIDE
    chain.commands += 1
    chain.secret, chain.veiled = frame.secret, filled.veiled
    try:
        with frame.deeper():
            yield from command.decide(ctx)
    finally:
        ctx.number, chain.secret, chain.veiled = before
