"""Asking the rules whether a line would be allowed, on the state that its user can see."""

from ...domain.core.commands import Command
from ...domain.core.dice import Dice, NeedsDice
from ...domain.core.errors import BadInput, LedgerError, Refusal
from ...domain.core.state import State
from ...domain.core.subjects import Character
from ...domain.core.verbs import tag_of
from ...domain.engine import decide
from ...domain.registry import SHIPPED_GAMES
from ...ledger.notation.tokens import tokenize
from ...ledger.permissions import Access, check_player
from ...ledger.queries.reader import Reader
from ...ledger.writes.dispatch import ledger_grammar

_FOR_PLAYERS = {tag_of(verb) for verb in SHIPPED_GAMES.commands if verb.by_players}


class DryRuns:
    """Tries lines without recording them, and without rolling."""

    def __init__(self, reader: Reader, access: Access) -> None:
        self.reader = reader
        self.access = access
        self.state = reader.state()

    def command(self, line: str) -> Command | None:
        """The game command that a line is, if the visitor may enter it. Raises if they may not."""
        verb = ledger_grammar(self.reader.games).parse(tokenize(line), self.reader.scope()).verb
        if not isinstance(verb, Command):
            return None
        if self.access.players:
            check_player(self.access, verb, self.state)
        return verb

    def outcome(self, line: str) -> State:
        command = self.command(line)
        if command is None:
            return self.state
        number = self.reader.history.heads.last_number + 1
        recall = self.reader.recall(self.reader.head)
        return decide(self.state, command, Dice(), number, recall).state

    def problem(self, line: str) -> LedgerError | None:
        try:
            self.outcome(line)
        except NeedsDice:
            return None
        except (BadInput, Refusal) as error:
            return error
        return None

    def permits(self, line: str, form: str = "") -> bool:
        if form:
            return not self.access.players or form in _FOR_PLAYERS
        try:
            return not self.access.players or bool(self.command(line))
        except (BadInput, Refusal):
            return False

    def plays(self, character: Character) -> bool:
        return not self.access.players or character.seat == self.access.seat
