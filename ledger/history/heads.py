"""Heads, redo stacks, marks and the working and published branches: a fold over the journal.

The undo stack needs no place here. A head's row is the step that made it, and that row says
which head it replaced.
"""

import copy

from msgspec import Struct

from ..journal.rows import Kept, Operation, Position

MAIN = "main"


class Fork(Struct, frozen=True):
    parent: str
    at: Position


# A row that made a line, with the rows straight after it that each added one entry to it: the
# first row, the row and the length of its base, and the length of the line that it made.
Run = tuple[int, int, int, int]


class Heads(Struct):
    rows: int = 0
    seal: str = ""
    title: str = ""
    last_number: int = 0
    working: str = MAIN
    published: str = MAIN
    branches: dict[str, Position] = {}
    forks: dict[str, Fork] = {}
    redo: dict[str, tuple[Position, ...]] = {}  # the last is redone first
    marks: dict[str, int] = {}
    runs: list[Run] = []  # enough to follow any line without reading its rows

    def copy(self) -> "Heads":
        return Heads(*(copy.copy(getattr(self, name)) for name in self.__struct_fields__))

    def fold(self, operation: Operation, seal: str) -> None:
        self.rows += 1
        self.seal = seal
        kind, branch, base = operation.kind, operation.branch, operation.base
        if base is None:
            self._name(operation)
        elif kind == "undo":
            self.branches[branch] = base
            self.redo[branch] = self.redo.get(branch, ()) + operation.left
        elif kind == "redo":
            self.branches[branch] = base
            self.redo[branch] = self.redo[branch][: -len(operation.left)]
        else:
            length = base.length
            for piece in operation.entries:
                if isinstance(piece, Kept):
                    length += piece.stop - piece.start
                else:
                    length += 1
                    if piece.number > self.last_number:
                        self.last_number = piece.number
            self.branches[branch] = Position(self.rows, length)
            first, _, _, start = self.runs[-1] if self.runs else (0, 0, 0, 0)
            follows = base.row == self.rows - 1 and base.length == length - 1
            if not (kind == "entry" and follows and length - start == self.rows - first):
                self.runs.append((self.rows, base.row, base.length, length))
            if self.redo:
                self.redo.pop(branch, None)
            if kind != "entry":
                self._note(operation, base)

    def _note(self, operation: Operation, base: Position) -> None:
        if operation.kind == "init":
            self.title = operation.name
        elif operation.kind == "branch":
            self.forks[operation.branch] = Fork(operation.name, base)
            self.working = operation.branch
        elif operation.merged:  # an entry that it dropped has used up its number too
            self.last_number = max([self.last_number, *dict(operation.merged.origins)])

    def _name(self, operation: Operation) -> None:
        if operation.kind == "mark":
            self.marks[operation.name] = operation.number
        elif operation.kind == "switch":
            self.working = operation.branch
        elif operation.kind == "publish":
            self.published = operation.branch
