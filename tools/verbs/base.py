"""The base classes of the verbs."""

from typing import Any, ClassVar

from msgspec.structs import replace

from ...domain.core.errors import BadInput
from ...domain.core.field_types import CharacterField
from ...domain.core.state import State
from ...domain.core.verbs import Verb
from ...ledger import Ledger
from ...ledger.notation.deferred_fields import Point
from ...ledger.permissions import check
from ...ledger.queries.reader import Reader
from ..terminal.screen import Screen
from .context import Context


class Tool(Verb, frozen=True):
    """A verb of the `campaign` command that is not part of the record's own language."""

    job: ClassVar[str]  # its heading in the help
    previews: ClassVar[bool] = False  # it honours --dry-run, or never writes

    def run(self, context: Context) -> int:
        """Do the job, and give the exit status."""
        raise NotImplementedError

    def permit(self, context: Context) -> None:
        check(context.access, self)
        if context.dry_run and not self.previews:
            raise BadInput(f"{self.usage.split()[0]} has no --dry-run.")


class Query(Tool, frozen=True):
    """A verb that only reads, and only through a `Reader`: that is what keeps the secrets."""

    by_players = True
    only_reads = True
    previews = True

    def read(self, reader: Reader) -> Any:
        """The answer, as `--json` gives it."""
        raise NotImplementedError

    def ask(self, ledger: Ledger, reader: Reader) -> Any:
        """What front ends call. The verbs that check the journal need more than the reader."""
        return self.read(reader)

    def draw(self, answer: Any, screen: Screen) -> None:
        raise NotImplementedError

    def failed(self, answer: Any) -> bool:
        return False

    def run(self, context: Context) -> int:
        with context.ledger.reading() as reader:
            answer = self.ask(context.ledger, reader)
        return self.give(answer, context)

    def give(self, answer: Any, context: Context) -> int:
        if context.json:
            context.out.json(answer)
        else:
            self.draw(answer, context.out)
        return int(self.failed(answer))


class LookAt(Query, frozen=True, kw_only=True):
    job = "Look"

    at: Point = ""

    def state(self, reader: Reader) -> State:
        return reader.state(reader.resolve(self.at))


def find_character(reader: Reader, word: str, at: str = "") -> int:
    who = CharacterField().parse(word, reader.scope(reader.resolve(at)))
    assert who is not None
    return who


_SCREENFUL = 30


class Review(Query, frozen=True):
    job = "Review"


class Listing(Review, frozen=True, kw_only=True):
    """A list that a terminal gets only the end of, unless it asks for more."""

    last: int | None = None
    all: bool = False

    def run(self, context: Context) -> int:
        if self.last is not None and self.last < 1:
            raise BadInput(f"--last must be 1 or more, not {self.last}.")
        if self.last or self.all or context.json or not context.out.is_terminal:
            return Query.run(self, context)
        with context.ledger.reading() as reader:
            answer = replace(self, last=_SCREENFUL + 1).read(reader)
        self.give(answer[-_SCREENFUL:], context)
        if len(answer) > _SCREENFUL:
            context.out.say(
                f"These are the last {_SCREENFUL}. For more: --last N, or --all", "notice"
            )
        return 0
