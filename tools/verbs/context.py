"""What a verb has at hand: the options, the open campaign and the output."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ...domain.core.blocks import Block
from ...domain.core.errors import BadInput, LedgerError, StorageError
from ...domain.core.names import listed
from ...domain.core.verbs import Verb
from ...domain.notation.grammar import Grammar
from ...domain.registry import SHIPPED_GAMES, Registry
from ...ledger import Ledger
from ...ledger.locations import campaign_files
from ...ledger.permissions import ANY_PLAYER, Access
from ..terminal.screen import Screen

PLAYERS = ("players", "player")  # what `--as` takes for their view


class Answer(NamedTuple):
    """A verb's answer, as data for a program and as blocks for a person."""

    data: object
    blocks: Iterable[Block]
    failed: bool = False


@dataclass(eq=False, repr=False)  # each method is compiled at every start
class Context:
    campaign: str | None = None
    branch: str | None = None
    players: bool = False
    by: str | None = None
    request_id: str | None = None
    json: bool = False
    yes: bool = False
    dry_run: bool = False
    full: bool = False  # a long preview is not folded
    out: Screen = field(default_factory=Screen)
    err: Screen = field(default_factory=lambda: Screen(errors=True))
    opened: Ledger | None = None
    errors_to_out: bool = False  # a program waits for an answer to each line, even one that fails
    installed: Registry = SHIPPED_GAMES  # the games that a campaign is opened or created with
    # The next two lie above the verbs, so they are handed down: by `execute`, and by the process.
    grammar: Grammar = field(default_factory=lambda: Grammar(()))
    launch: Callable[[Verb, "Context"], int] | None = None

    @property
    def games(self) -> Registry:
        """The campaign's games, its game files included. Asking opens no campaign."""
        return self.opened.games if self.opened else self.installed

    @property
    def has_campaign(self) -> bool:
        try:
            return bool(self.opened or self.location)
        except LedgerError:  # none in this folder, or several
            return False

    def game_files(self) -> dict[str, str]:
        """The text of the campaign's game files by name, if it opens, and of the shipped ones."""
        texts = {name: path.read_text("utf-8") for name, path in self.installed.files.items()}
        with suppress(LedgerError), self.ledger.reading() as reader:
            texts |= reader.state().game_files
        return texts

    @property
    def named(self) -> str | None:
        """The campaign that `-c` or the environment names."""
        return self.campaign or os.environ.get("CAMPAIGN") or None

    @property
    def location(self) -> str:
        if self.named:
            full = f"{self.named}.campaign"  # as `init harbour` names its file
            return full if not os.path.isfile(self.named) and os.path.isfile(full) else self.named  # noqa: PTH113
        found = [path.name for path in campaign_files()]
        if not found:
            raise StorageError(
                "There is no campaign in this folder. Name one with -c FILE, start one with "
                "`campaign init FILE`, or try `campaign demo`."
            )
        if len(found) > 1:
            raise BadInput(
                f"This folder has several campaigns: {listed(found)}. "
                "Choose with -c FILE, or set CAMPAIGN."
            )
        return found[0]

    @property
    def ledger(self) -> Ledger:
        """The campaign, opened when it is first wanted."""
        if self.opened is None:
            where, players = self.location, self.players
            self.opened = Ledger.open(
                where, by=self.by, players=players, branch=self.branch, games=self.installed
            )
        return self.opened

    @property
    def access(self) -> Access:
        """The user's rights. Asking opens no campaign."""
        if self.opened:
            return self.opened.access
        return ANY_PLAYER if self.players else Access()

    @property
    def can_ask(self) -> bool:
        return not self.json and bool(sys.stdin) and sys.stdin.isatty() and self.out.is_terminal

    @property
    def shows_progress(self) -> bool:
        return not self.json and self.err.is_terminal and os.environ.get("TERM") != "dumb"

    def notice(self) -> None:
        """Tell the GM, beside any answer, that the players are on another branch."""
        if self.opened:
            reader = self.opened.last_seen()
            if reader.notice:
                self.err.say(reader.notice, "notice")

    def give(self, answer: Answer) -> int:
        """Write an answer, as JSON if that was asked for, and give the exit status."""
        if self.json:
            self.out.json(answer.data)
        else:
            self.out.draw(answer.blocks)
        return 1 if answer.failed else 0

    def close(self) -> None:
        if self.opened:
            self.opened.close()
            self.opened = None
