"""The base classes of the verbs."""

from collections.abc import Iterable
from typing import Any, ClassVar

from msgspec.structs import replace

from ...domain.core.blocks import Block, notice
from ...domain.core.errors import BadInput
from ...domain.core.field_types import CharacterField, Scope
from ...domain.core.state import State
from ...domain.core.verbs import Verb
from ...domain.notation.deferred_fields import Point
from ...domain.notation.grammar import Grammar
from ...domain.notation.tokens import Phrase
from ...domain.registry import Registry
from ...ledger import Ledger
from ...ledger.permissions import check
from ...ledger.queries.reader import Reader
from .context import Answer, Context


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


class FrontEnd(Tool, frozen=True):
    """A verb that starts a front end. Verbs import none of those, so the process starts it."""

    job = "Start"

    def run(self, context: Context) -> int:
        if context.launch is None:
            raise BadInput(f"{self.usage.split()[0]} needs the campaign command.")
        return context.launch(self, context)


class Query(Tool, frozen=True):
    """A verb that only reads, and only through a `Reader`: that is what keeps the secrets.

    It defines `read` and `blocks`, and then works in a terminal, in a script and on the web.
    """

    by_players = True
    only_reads = True
    previews = True

    def read(self, reader: Reader) -> Any:
        """The data, as `--json` gives it."""
        raise NotImplementedError

    def blocks(self, answer: Any) -> Iterable[Block]:
        """What `read` gave, laid out for a person."""
        raise NotImplementedError

    def ask(self, ledger: Ledger, reader: Reader) -> Any:
        """The data, for the verbs that check the journal and so need more than the reader."""
        return self.read(reader)

    def failed(self, answer: Any) -> bool:
        return False

    def answer(self, ledger: Ledger, reader: Reader) -> Answer:
        """What front ends call."""
        return self.laid_out(self.ask(ledger, reader))

    def laid_out(self, data: Any) -> Answer:
        return Answer(data, self.blocks(data), self.failed(data))

    def run(self, context: Context) -> int:
        with context.ledger.reading() as reader:
            answer = self.answer(context.ledger, reader)
        return context.give(answer)


class LookAt(Query, frozen=True, kw_only=True):
    job = "Look"

    at: Point = ""

    def state(self, reader: Reader) -> State:
        return reader.state(reader.resolve(self.at))


class Question(LookAt, frozen=True):
    job = "Ask about the world"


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
        context.out.draw(self.blocks(answer[-_SCREENFUL:]))
        if len(answer) > _SCREENFUL:
            more = f"These are the last {_SCREENFUL}. For more: --last N, or --all"
            context.out.draw([notice(more)])
        return 0


def tool_for(phrase: Phrase, grammar: Grammar, games: Registry) -> Tool | None:
    """The tool that a line asks for; None if it is a line for the ledger."""
    family = grammar.by_word.get(phrase.words[0].bare, []) if phrase.words else []
    if not any(issubclass(verb, Tool) for verb in family):
        return None
    if not issubclass(grammar.forms(phrase)[0].verb, Tool):
        return None
    tool = grammar.parse(phrase, Scope(games.empty_state())).verb
    assert isinstance(tool, Tool)
    return tool
