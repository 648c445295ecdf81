"""Reading one branch as the GM or as the players. All that players see comes through here."""

import re
from collections.abc import Callable, Iterator
from copy import copy
from hashlib import sha256
from itertools import islice
from typing import TYPE_CHECKING, Self, TypeVar, cast

import msgspec
from msgspec.structs import replace

from ...domain.core.commands import Command, EarlierEntry, EntryLookup
from ...domain.core.errors import BadInput
from ...domain.core.events import Tally
from ...domain.core.field_types import LAST, Scope
from ...domain.core.names import counted, fold, match, matches, suggestion
from ...domain.core.state import State
from ...domain.entries import Entry
from ...domain.registry import Registry, registry_of
from ...projections.narration import Step
from ..history.heads import MAIN, Fork
from ..history.history import History
from ..history.lines import Placed
from ..journal.rows import Operation, Position
from ..permissions import ANY_PLAYER, Access

if TYPE_CHECKING:
    from ..history.index.search import Lookup

__all__ = ["LATEST", "MAIN", "GmReader", "Placed", "Position", "Reader", "reader_for"]

T = TypeVar("T")
LATEST = 30  # entries that a table shows
_NUMBER = re.compile(r"#?([0-9]{1,12})")
_STARTS = re.compile(r"(scene|session):([0-9]{1,12})")


_digested: tuple[State, bytes] | None = None


def _digest(state: State) -> bytes:
    """The last one is kept: after an entry, every seat asks about the same state."""
    global _digested
    if (known := _digested) is None or known[0] is not state:
        known = _digested = state, sha256(msgspec.json.encode(replace(state, games={}))).digest()
    return known[1]


def reader_for(history: History, access: Access, branch: str | None = None) -> "Reader":
    """The reader that `access` may have. Every reader is made here."""
    if access.players:
        return Reader(history, access, branch)
    return GmReader(history, access, branch)


class Reader:
    """What anyone may read. Players and watchers get this class, and the GM a `GmReader`.

    It keeps only their view of the history, so nothing on it leads to a secret. Players read the
    published branch, and know of no other, nor of any mark.
    """

    def __init__(self, history: History, access: Access, branch: str | None) -> None:
        heads = history.heads
        self.access = access
        self.players = access.players
        self.title = heads.title
        self.published = heads.published
        # These three change with every row, even a secret one: see `Verb.reads_journal`.
        self.seal, self.rows, self.last_number = heads.seal, heads.rows, heads.last_number
        self.marks: dict[str, int] = {}
        self.forks: dict[str, Fork] = {}
        self.branches: dict[str, Position]
        self._view = history.view(access.audience)
        default = self._open(history)
        self._go_to(default if branch is None else self.find_branch(branch))

    def _open(self, history: History) -> str:
        """Take what this reader may know of the history, and give the branch to start on."""
        self.branches = {self.published: history.heads.branches[self.published]}
        return self.published

    def _go_to(self, branch: str) -> None:
        self.branch, self.head = branch, self.branches[branch]
        self._token = ""

    @property
    def games(self) -> Registry:
        """The installed games, with the game files that this branch has loaded."""
        return registry_of(self.state())

    @property
    def notice(self) -> str:
        """A warning for a GM who is not on the players' branch."""
        if self.branch == self.published:
            return ""
        return f"You are on {self.branch}; players see {self.published}."

    @property
    def token(self) -> str:
        """Names the head, for an undo or a correction to say what its author saw."""
        self._token = self._token or self._make_token()
        return self._token

    def _make_token(self) -> str:
        """Made only of what players can see, so that no secret changes it."""
        latest = [entry for _, entry in islice(self.backwards(), LATEST)]
        return sha256(_digest(self.state()) + msgspec.json.encode(latest)).hexdigest()[:16]

    def is_at(self, seen: "Reader | str") -> bool:
        """Whether the head looks as it did to an earlier reader, or to the holder of a token."""
        if isinstance(seen, str):
            return seen == self.token
        return seen.head == self.head or seen.token == self.token

    def find_branch(self, word: str) -> str:
        return match(word, {name: name for name in self.branches}, "branch")

    def on(self, branch: str) -> Self:
        """This reader on another of its branches."""
        other = copy(self)
        other._go_to(self.find_branch(branch))
        return other

    def players_view(self, seat: str | None = None) -> "Reader":
        """The reader of any player, or of one seat. A player's reader gives only itself."""
        return self

    def state(self, end: Position | None = None) -> State:
        return self._view.state(end or self.head)

    def shortened(self, end: Position, length: int) -> Position:
        """The position after the first `length` entries of a line."""
        return self._view.shortened(end, length)

    def shared(self, first: Position, second: Position) -> int:
        """How many entries two lines have in common before they part."""
        return self._view.shared(first, second)

    def scope(self, end: Position | None = None) -> Scope:
        """What words are read against."""
        scope = Scope(self.state(end), self.number)
        scope.marks, scope.branches = self.marks, self.branches
        scope.command_at = self.command_at
        return scope

    def command_at(self, point: str) -> tuple[Command, State]:
        """The command at a point, as it is typed, and the state that it was decided on."""
        step = self.step(self.resolve(point))
        return step.entry.command.typed(step.before), step.before

    def steps(self, end: Position | None = None, start: int = 0) -> Iterator[Step]:
        """The entries after the line's first `start`, up to `end`, with their states."""
        return (step for _, step in self._view.steps(end or self.head, start))

    def entries(self, end: Position | None = None) -> Iterator[Entry]:
        """The entries alone, which is quicker."""
        return self._view.entries(end or self.head)

    def backwards(self, end: Position | None = None) -> Iterator[Placed]:
        return self._view.backwards(end or self.head)

    def last(self, end: Position | None = None) -> Placed | None:
        """The line's last entry that this reader can see."""
        return next(self.backwards(end), None)

    def latest(self, count: int, end: Position | None = None) -> list[Step]:
        """The last `count` entries, in order."""
        found = list(islice(self.backwards(end), count))
        return list(self.steps(found[0][0], found[-1][0].length - 1)) if found else []

    def step(self, end: Position) -> Step:
        """The entry that a resolved point names."""
        for step in self.steps(end, end.length - 1) if end.length else ():
            return step
        raise BadInput("That point is before the first entry.")

    def recall(self, end: Position) -> EntryLookup:
        def earlier(number: int) -> EarlierEntry | None:
            found = self._view.find(end, number)
            return found and EarlierEntry(found[1].command.story, found[1].events)

        return earlier

    def ask(self, end: Position, question: Callable[["Lookup"], T]) -> T:
        """Put a question to the index. What follows `Lookup.length` it must replay itself."""
        return cast("T", self._view.ask(end, question))

    def tallies(self, end: Position, sessions: range | None = None) -> Iterator[Tally]:
        """What the entries add to `stats`, some of it summed already."""
        length, sums = self._view.tallies(end, sessions)
        yield from sums
        for step in self.steps(end, length):
            if sessions is None or step.after.story.session in sessions:
                yield from (tally for event in step.entry.events for tally in event.tally())

    def number(self, point: str) -> int:
        """The number of the entry at a point."""
        for _, entry in self.backwards(self.resolve(point)):
            return entry.number
        raise BadInput(f"There is no entry at {point}.")

    def resolve(self, point: str | int | None) -> Position:
        """The position just after a point; the head if there is none."""
        return self.locate(point)[1]

    def locate(self, point: str | int | None) -> tuple[str, Position]:
        """A point's branch and position."""
        if point is None or point == "":
            return self.branch, self.head
        branch, at, rest = str(point).rpartition("@")
        if at:
            return self.on(branch).locate(rest) if branch else self.locate(rest)
        word = fold(rest).strip()
        if number := _NUMBER.fullmatch(word):
            return self.branch, self._numbered(int(number[1]))
        if starts := _STARTS.fullmatch(word):
            return self.branch, self._start(starts[1], int(starts[2]))
        if word == LAST:
            return self.branch, self._head_of(self.branch)
        names = {(True, name): name for name in self.marks}
        names |= {(False, name): name for name in self.branches}
        if not matches(word, names):
            raise BadInput(
                f'There is no point "{rest[:80]}".{suggestion(word, names.values())} A point is an '
                "entry's number, last, a mark, scene:N, session:N, a branch or BRANCH@POINT."
            )
        is_mark, name = match(word, names, "point")
        return (self.branch, self._marked(name)) if is_mark else (name, self._head_of(name))

    def _head_of(self, branch: str) -> Position:
        """The last entry that players can see."""
        return next((at for at, _ in self.backwards(self.branches[branch])), Position(1, 0))

    def _position(self, number: int) -> Position | None:
        if number == 0:
            return Position(1, 0)
        found = self._view.find(self.head, number)
        return found[0] if found else None

    def _numbered(self, number: int) -> Position:
        if position := self._position(number):
            return position
        raise self._no_entry(number)

    def _no_entry(self, number: int) -> BadInput:
        return BadInput(f"There is no entry #{number}. To list the entries: log")

    def _marked(self, name: str) -> Position:
        return self._numbered(self.marks[name])

    def _start(self, what: str, number: int) -> Position:
        count = getattr(self.state().story, what)
        if 1 <= number <= count and (found := self._view.find(self.head, f"{what}:{number}")):
            return found[0]
        raise BadInput(f"There is no {what} {number}: {self.branch} has {counted(count, what)}.")


class GmReader(Reader):
    """The GM's reader: secrets, every branch, the marks and the journal."""

    def _open(self, history: History) -> str:
        heads = history.heads
        self.history = history  # for ledger/ alone
        self.branches, self.marks = dict(heads.branches), heads.marks
        self.forks = heads.forks
        return heads.working

    def _make_token(self) -> str:
        return f"{self.head}.{self.operation(self.head.row).check}"

    def players_view(self, seat: str | None = None) -> Reader:
        return reader_for(self.history, ANY_PLAYER._replace(seat=seat))

    def operation(self, row: int) -> Operation:
        return self.history.journal.operation(row)

    def stored_rows(self) -> Iterator[bytes]:
        """The journal as it is stored. Each link of the chain is checked on the way."""
        return (row.data for row, _ in islice(self.history.journal.chained(0, ""), self.rows))

    def _head_of(self, branch: str) -> Position:
        return self.branches[branch]

    def _no_entry(self, number: int) -> BadInput:
        if number > self.last_number:
            return super()._no_entry(number)
        return BadInput(
            f"#{number} is not on {self.branch}: it was undone or struck, or is on another "
            f"branch (BRANCH@{number}). To read it: show {number}"
        )

    def _marked(self, name: str) -> Position:
        """A mark on a struck entry falls back to the entry before it."""
        number, struck = self.marks[name], None
        while (position := self._position(number)) is None:
            struck = self.history.lines.struck(self.head) if struck is None else struck
            if number not in struck:
                raise BadInput(
                    f"The mark {name} names #{self.marks[name]}, which is not on {self.branch}: "
                    f"it was undone, or is on another branch (BRANCH@{name})."
                )
            number = struck.pop(number)
        return position
