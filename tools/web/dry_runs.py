"""Asking the rules whether a line would be allowed, on the state that its user can see."""

from collections.abc import Sequence

from ...domain.core.commands import Command
from ...domain.core.dice import Dice, NeedsDice
from ...domain.core.errors import BadInput, LedgerError, Refusal
from ...domain.core.game import Unseen
from ...domain.core.state import State
from ...domain.core.verbs import tag_of
from ...domain.engine import Decision, decide
from ...domain.notation.tokens import tokenize
from ...ledger.permissions import check
from ...ledger.queries.reader import Reader
from ...ledger.writes.dispatch import ledger_grammar


class DryRuns:
    """Tries lines without recording them, and without rolling."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.access = reader.access
        self.games = reader.games
        self.state = reader.state()

    def read(self, line: str) -> tuple[Command | None, Sequence[tuple[str, int]]]:
        """The game command that a line is, and its real dice. Raises if it is not the visitor's."""
        verb, faces = ledger_grammar(self.games).parse(tokenize(line), self.reader.scope())
        if not isinstance(verb, Command):
            return None, ()
        check(self.access, verb, self.state)
        return verb, faces

    def command(self, line: str) -> Command | None:
        return self.read(line)[0]

    def decide(self, command: Command, faces: Sequence[tuple[str, int]] = ()) -> Decision:
        number, recall = self.reader.last_number + 1, self.reader.recall(self.reader.head)
        return decide(self.state, command, Dice(typed=faces), number, recall)

    def outcome(self, line: str) -> State:
        command, faces = self.read(line)
        return self.decide(command, faces).state if command else self.state

    def problem(self, line: str) -> LedgerError | None:
        try:
            self.outcome(line)
        except (NeedsDice, Unseen):  # neither says that the line would be refused
            return None
        except (BadInput, Refusal) as error:
            return error
        return None

    def permits(self, line: str, form: str = "") -> bool:
        """Whether the visitor may use a button, which has a line or opens a form."""
        if not self.access.players:  # the GM's buttons are many, and parsing them is slow
            return True
        if form:
            return self.access.may(next(it for it in self.games.commands if tag_of(it) == form))
        try:
            return bool(self.command(line))
        except (BadInput, Refusal):
            return False
