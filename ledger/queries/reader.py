"""Reading one branch as the GM or as the players. All that players see comes through here."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from hashlib import sha256
from itertools import islice

import msgspec
from msgspec.structs import replace

from ...domain.common.scenes import SceneStarted, SessionStarted
from ...domain.core.commands import EarlierEntry, EntryLookup
from ...domain.core.errors import BadInput
from ...domain.core.field_types import LAST, Scope
from ...domain.core.names import counted, fold, match, matches, suggestion
from ...domain.core.state import State
from ...domain.entries import Entry
from ...projections.narration import Step
from ...projections.players import public
from ..history.history import History
from ..history.lines import Placed
from ..journal.rows import Position

LATEST = 30  # entries that a table shows
_NUMBER = re.compile(r"#?([0-9]{1,12})")
_STARTS = re.compile(r"(scene|session):([0-9]{1,12})")


class Reader:
    """Players read the published branch, and know of no other, nor of any mark."""

    def __init__(self, history: History, *, players: bool = False, branch: str | None = None):
        self.history = history
        self.players = players
        self.games = history.games
        self._states = history.public if players else history.states
        heads = history.heads
        self.title = heads.title
        self.seal = heads.seal
        self.branches = dict(heads.branches)
        if players:
            self.branches = {heads.published: heads.branches[heads.published]}
        self.marks = {} if players else heads.marks
        self.branch = heads.published if players else heads.working
        if branch is not None:
            self.branch = self.find_branch(branch)
        self.head = self.branches[self.branch]
        self.notice = ""
        if self.branch != heads.published:
            self.notice = f"You are on {self.branch}; players see {heads.published}."

    @cached_property
    def token(self) -> str:
        """Names the head, for an undo or a correction to say what its author saw.

        The players' is made only of what they can see, so that no secret changes it.
        """
        if not self.players:
            return f"{self.head}.{self.history.journal.operation(self.head.row).check}"
        latest = [entry for _, entry in islice(self.backwards(), LATEST)]
        return sha256(msgspec.json.encode([replace(self.state(), games={}), latest])).hexdigest()[
            :16
        ]

    def is_at(self, seen: "Reader | str") -> bool:
        """Whether the head looks as it did to an earlier reader, or to the holder of a token."""
        if isinstance(seen, str):
            return seen == self.token
        return seen.head == self.head or seen.token == self.token

    def find_branch(self, word: str) -> str:
        return match(word, {name: name for name in self.branches}, "branch")

    def on(self, branch: str) -> "Reader":
        return Reader(self.history, players=self.players, branch=branch)

    def state(self, end: Position | None = None) -> State:
        return self._states.at(end or self.head)

    def scope(self, end: Position | None = None) -> Scope:
        """What words are read against."""
        scope = Scope(self.state(end), self.number)
        scope.marks, scope.branches = self.marks, self.branches
        return scope

    def steps(self, end: Position | None = None, start: int = 0) -> Iterator[Step]:
        """The entries after the line's first `start`, up to `end`, with their states."""
        return (step for _, step in self._states.steps(end or self.head, start))

    def entries(self, end: Position | None = None) -> Iterator[Entry]:
        """The entries alone, which is quicker."""
        found = (entry for _, entry in self.history.lines.read(end or self.head))
        return filter(None, map(public, found)) if self.players else found

    def backwards(self, end: Position | None = None) -> Iterator[Placed]:
        for position, entry in self.history.lines.backwards(end or self.head):
            if seen := public(entry) if self.players else entry:
                yield position, seen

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
            found = self._find(end, lambda entry: entry.number == number)
            return found and EarlierEntry(found[1].command.story, found[1].events)

        return earlier

    def _find(self, end: Position, wanted: Callable[[Entry], bool]) -> Placed | None:
        return next((placed for placed in self.backwards(end) if wanted(placed[1])), None)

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
        """The head or, for players, the last entry that they can see."""
        head = self.branches[branch]
        return (
            next((at for at, _ in self.backwards(head)), Position(1, 0)) if self.players else head
        )

    def _position(self, number: int) -> Position | None:
        if number == 0:
            return Position(1, 0)
        found = self._find(self.head, lambda entry: entry.number == number)
        return found[0] if found else None

    def _numbered(self, number: int) -> Position:
        if position := self._position(number):
            return position
        if self.players or number > self.history.heads.last_number:
            raise BadInput(f"There is no entry #{number}. To list the entries: log")
        raise BadInput(
            f"#{number} is not on {self.branch}: it was undone or struck, or is on another "
            f"branch (BRANCH@{number}). To read it: show {number}"
        )

    def _marked(self, name: str) -> Position:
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

    def _start(self, what: str, number: int) -> Position:
        started = SceneStarted if what == "scene" else SessionStarted
        count = getattr(self.state().story, what)

        def starts(entry: Entry) -> bool:
            return any(isinstance(each, started) and each.number == number for each in entry.events)

        if 1 <= number <= count and (found := self._find(self.head, starts)):
            return found[0]
        raise BadInput(f"There is no {what} {number}: {self.branch} has {counted(count, what)}.")
