"""Many entries in one operation, as an import makes them."""

from ...domain.common.scenes import SessionStarted
from ...domain.core.commands import Command
from ...domain.core.dice import Dice
from ...domain.core.field_types import Scope
from ...domain.core.ruleset import games_of
from ...domain.engine import Decision, decide
from ...domain.entries import Entry
from ...domain.notation.grammar import command_grammar
from ...domain.notation.tokens import tokenize
from ..permissions import IMPORT, check
from .writer import Writer, WriteResult


def _starts_session(entry: Entry) -> bool:
    return any(isinstance(event, SessionStarted) for event in entry.events)


class Batch:
    """Entries that will be recorded together, and undone together."""

    def __init__(self, writer: Writer) -> None:
        check(writer.access, IMPORT)
        self._writer = writer
        self._reader = writer.reader()
        self.state = self._reader.state()
        self.entries: list[Entry] = []

    def enter(self, command: Command | str) -> Decision:
        """Add a command, or a line of notation. One that raises leaves the batch as it was."""
        dice = Dice()  # an import records what was rolled; it never rolls
        if isinstance(command, str):
            verb, faces = command_grammar(games_of(self.state)).parse(
                tokenize(command), Scope(self.state)
            )
            assert isinstance(verb, Command)
            command, dice = verb, Dice(typed=faces)
        writer = self._writer
        number = writer.history.heads.last_number + len(self.entries) + 1
        decision = decide(self.state, command, dice, number)
        self.entries.append(writer.new_entry(decision, number, command))
        self.state = decision.state
        return decision

    def session_is_imported(self) -> bool:
        """Whether the open session, and all that is in it, came from imports."""
        if not self.state.story.in_session:
            return False
        if any(map(_starts_session, self.entries)):
            return True
        for position, entry in self._reader.backwards():
            if self._writer.history.journal.operation(position.row).kind != "import":
                break
            if _starts_session(entry):
                return True
        return False

    def finish(self, source: str) -> WriteResult:
        if not self.entries:
            return WriteResult(summary=f"There is nothing new in {source}.")
        branch, base, entries = self._reader.branch, self._reader.head, tuple(self.entries)
        self._writer.stale = False
        return WriteResult(
            self._writer.append("import", branch=branch, base=base, entries=entries, name=source)
        )
