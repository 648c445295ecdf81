"""Running a script: lines as if typed one by one, committed whole or not at all."""

from collections.abc import Iterator
from typing import Protocol

from msgspec import Struct

from ...domain.core import limits
from ...domain.core.errors import BadInput, LedgerError, Refusal
from ...domain.core.names import counted
from ...domain.notation.tokens import Phrase, line_too_long, tokenize
from ...projections.preview_text import cautions
from ..files.text import check_size, long_line, unfenced
from ..progress import tracked
from ..queries.reader import Reader
from .dispatch import perform
from .writer import Writer


class QueryHandler(Protocol):
    def __call__(self, number: int, phrase: Phrase, reader: Reader) -> bool:
        """Carry out a numbered line that only looks, such as `status`. Say whether it was one."""

    def forget(self) -> None:
        """Drop the answers so far, which looked at something that was never recorded."""


class ScriptResult(Struct, frozen=True):
    """What a script did."""

    operations: int
    checks: int
    warnings: tuple[str, ...] = ()  # each with its file and line
    first_row: int = 0
    recorded: bool = True
    repeated: bool = False  # the request had been recorded before, so nothing more was


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """A script's commands with their line numbers. A line that starts `--` goes on with a story."""
    number, parts, story = 0, list[str](), 0
    for index, line in enumerate(_physical_lines(text), 1):
        start = line.lstrip()
        if parts and (start.rstrip() == "--" or start.startswith("-- ")):
            parts.append(start[3:])
            if (story := story + len(parts[-1]) + 1) > limits.LINE:
                break  # this command will be refused, however much more of it there is
            continue
        if parts:
            yield number, _joined(parts)
        number, parts = index, [line] if start and not start.startswith("#") else []
        story = 0
    if parts:
        yield number, _joined(parts)


def _physical_lines(text: str) -> Iterator[str]:
    # Not splitlines, which would also break a story at a form feed or a line separator.
    start = 0
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        yield text[start:end].removesuffix("\r")
        start = end + 1


def _joined(parts: list[str]) -> str:
    first, *more = parts
    if not more:
        return first
    try:
        has_story = bool(tokenize(first + " x").story)
    except BadInput:
        return first  # the same error comes again, with its line number
    return "\n".join([first if has_story else first + " --", *more])


def script_line(line: str) -> str:
    """A formatted command as a script holds it, where its story has several lines."""
    return line.replace("\n", "\n-- ")


def run(writer: Writer, text: str, name: str, look: QueryHandler | None = None) -> ScriptResult:
    """Stage every line. If any fail, raise one error that names them, like the first in kind."""
    check_size(len(text), limits.SCRIPT_BYTES, name)
    if number := long_line(text):  # now, and not after all the lines above it have run
        raise _report(name, [(number, line_too_long())])
    first_row = writer.history.heads.rows + 1
    checks, warnings = 0, list[str]()
    errors: list[tuple[int, LedgerError]] = []
    lines = numbered_lines(unfenced(text.lstrip("\ufeff")))
    for number, line in tracked(lines, "Running", lambda: text.count("\n"), after=0):
        try:
            phrase = tokenize(line)
            if look and look(number, phrase, writer.reader()):
                continue
            done = perform(writer, phrase)
        except (BadInput, Refusal) as error:
            errors.append((number, error))
            if len(errors) == limits.ERRORS:
                break
        else:
            checks += phrase.words[0].bare in ("expect", "refused")
            notes = [*done.warnings, *(cautions(done.preview) if done.preview else ())]
            warnings += (f"{name}:{number}: {note}" for note in notes)
    if errors:
        raise _report(name, errors)
    return ScriptResult(
        writer.history.heads.rows + 1 - first_row, checks, tuple(warnings), first_row
    )


def _report(name: str, errors: list[tuple[int, LedgerError]]) -> LedgerError:
    lines = [f"{name}:{number}: {error}" for number, error in errors]
    stopped = "Stopped after " if len(errors) == limits.ERRORS else ""
    later = " A later one may only follow from the first." if len(errors) > 1 else ""
    lines.append(f"{stopped}{counted(len(errors), 'error')}; nothing was recorded.{later}")
    first = errors[0][1]
    message = "\n".join(lines)
    return Refusal(first.rule, message) if isinstance(first, Refusal) else BadInput(message)
