"""Marks and branches."""

from typing import Annotated

from ...domain.core.errors import BadInput, Refusal
from ...domain.core.field_text import new_name
from ...domain.core.field_types import LAST, ParsedText
from ...domain.core.names import slug
from ...domain.notation.deferred_fields import BranchName, Point
from .writer import HistoryVerb, Writer, WriteResult


def _label(text: str) -> str:
    name = new_name(text)
    if slug(name).lstrip("#").isdigit() or "@" in slug(name) or ":" in slug(name):
        raise BadInput(f'"{name}" would read as a point. Use a name with a letter, and no @ or :')
    if slug(name) == LAST:
        raise BadInput(f'"{name}" already means the latest entry. Choose another name.')
    return name


Label = Annotated[str, ParsedText(_label)]


def _known(name: str, names: dict[str, int] | list[str]) -> str | None:
    return next((each for each in names if slug(each) == slug(name)), None)


def _taken(what: str, name: str, ending: str = ".") -> Refusal:
    message = f"There is already a {what} called {name}. Choose another name{ending}"
    return Refusal("history.name-taken", message)


class Mark(HistoryVerb, frozen=True):
    """Name the latest entry, to use the name as a point. Marking again moves the name."""

    usage = "mark NAME"
    example = "mark ambush"

    name: Label

    def perform(self, writer: Writer) -> WriteResult:
        reader = writer.reader()
        if branch := _known(self.name, list(reader.branches)):
            raise _taken("branch", branch)
        old = _known(self.name, reader.marks)
        warnings = (f"It named #{reader.marks[old]} until now.",) if old else ()
        number = writer.history.lines.last_number(reader.head)
        row = writer.append("mark", branch=reader.branch, name=old or self.name, number=number)
        return WriteResult(row, warnings)


class Branch(HistoryVerb, frozen=True):
    """Start another line of play from here, or from a point, and switch to it."""

    usage = "branch NAME"
    example = "branch what-if at=scene:1"

    name: Label
    at: Point = ""

    def perform(self, writer: Writer) -> WriteResult:
        reader = writer.reader()
        if branch := _known(self.name, list(reader.branches)):
            raise _taken("branch", branch, f", or: switch {slug(branch)}")
        if mark := _known(self.name, reader.marks):
            raise _taken("mark", mark)
        parent, base = reader.locate(self.at)
        row = writer.append("branch", branch=self.name, base=base, name=parent)
        writer.branch, writer.stale = None, False
        return WriteResult(row)


class Switch(HistoryVerb, frozen=True):
    """Work on another branch. Players stay on the published one."""

    usage = "switch BRANCH"
    example = "switch main"

    branch: BranchName

    def perform(self, writer: Writer) -> WriteResult:
        branch = writer.reader().find_branch(self.branch)
        writer.branch, writer.stale = None, False
        if branch == writer.history.heads.working:
            return WriteResult(summary=f"You are already on {branch}.")
        return WriteResult(writer.append("switch", branch=branch))


class Publish(HistoryVerb, frozen=True):
    """Make a branch the one that players see and write to."""

    usage = "publish BRANCH"
    example = "publish main"

    branch: BranchName

    def perform(self, writer: Writer) -> WriteResult:
        branch = writer.reader().find_branch(self.branch)
        if branch == writer.history.heads.published:
            return WriteResult(summary=f"Players already see {branch}.")
        return WriteResult(writer.append("publish", branch=branch))
