"""A game's own reading verbs."""

from collections.abc import Iterable
from typing import Any, ClassVar

from .blocks import Block
from .state import State
from .verbs import Verb


class Report(Verb, frozen=True):
    """A verb that shows something of one game. It gets the state as its user may see it."""

    by_players = True
    only_reads = True
    # If so, it also takes `at=POINT`. If not, it gets an empty state where there is no campaign.
    needs_campaign: ClassVar[bool] = True

    def read(self, state: State) -> Any:
        """The data, as `--json` gives it."""
        raise NotImplementedError

    def blocks(self, answer: Any) -> Iterable[Block]:
        """What `read` gave, laid out for a person."""
        raise NotImplementedError
