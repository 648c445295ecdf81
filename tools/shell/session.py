"""An open prompt: each line goes to the same verbs as the command line's."""

import re
from contextlib import suppress
from dataclasses import replace

import click

from ...domain.core.errors import BadInput, LedgerError, StorageError
from ...domain.notation.tokens import Phrase, Word, tokenize, untokenize
from ..verbs.base import Query
from ..verbs.catalog import grammar_for
from ..verbs.context import PLAYERS, Context
from ..verbs.execute import FLAGS, HELP_FLAGS, execute, report
from ..verbs.export import Export
from .feed import Feed

LEAVING = ("quit", "exit")
NOT_HERE = {
    "play": "You are playing already. To leave: quit",
    "demo": "demo could replace the campaign that is open here. Run it outside the prompt.",
    "serve": "serve needs a terminal of its own. What is entered on the web then shows here too.",
}
_PROGRAM_NAME = re.compile(r"^\s*campaign\s+", re.IGNORECASE)  # as in the help's examples


class ShellSession:
    def __init__(self, context: Context) -> None:
        context.campaign = context.location  # a backup may soon stand beside the folder's only one
        context.errors_to_out = context.json
        self.context = context
        self.feed = Feed(context.ledger)
        self.ended = False

    def enter(self, line: str) -> int:
        """Carry out a line, and give its exit status."""
        line = _PROGRAM_NAME.sub("", line)
        try:
            phrase = tokenize(line)
            _check_possible(phrase)
            context, line = _in_view(self.context, phrase) or (self.context, line)
        except LedgerError as error:
            report(self.context, error)
            return error.status
        self.ended = len(phrase.words) == 1 and phrase.words[0].bare in LEAVING
        if self.ended or not phrase.words:
            return 0
        if self.context.json:  # a program expects one answer to each line, and no news
            return execute(context, line)
        # What arrives only now is printed first, but was not seen when the line was typed.
        seen = self.feed.shown
        self.show_news()
        self.context.ledger.saw(seen)
        try:
            return execute(context, line)
        except (KeyboardInterrupt, click.Abort):
            self.feed.own.clear()  # if it was recorded after all, the news will say so
            raise
        finally:
            self.show_news()

    def show_news(self) -> None:
        with suppress(StorageError):  # the next line that needs the campaign reports this
            self.feed.look()
        self.feed.show(self.context.out)


def _without_flags(phrase: Phrase) -> Phrase:
    return phrase._replace(words=tuple(word for word in phrase.words if word.bare not in FLAGS))


def _check_possible(phrase: Phrase) -> None:
    words = [word.bare for word in _without_flags(phrase).words]
    if phrase.story and not words:
        raise BadInput("A story goes on the line of its command. For one alone: note -- TEXT")
    if words and words[0] in NOT_HERE and not set(HELP_FLAGS) & set(words):
        raise BadInput(NOT_HERE[words[0]])
    if words[:1] == ["run"] and "-" in words:
        raise BadInput("Here, run needs the name of a file: standard input is the prompt's.")


def _in_view(context: Context, phrase: Phrase) -> tuple[Context, str] | None:
    """For a line that only reads and has its own `--as players` or `--branch`: where, and what."""
    players, branch, rest, words = False, None, [], list(phrase.words)
    while words:
        word = words.pop(0)
        if word.bare in ("--as", "--branch") and words:
            word = Word(words.pop(0).text, key=word.bare[2:])
        if word.key == "branch":
            branch = word.text
        elif word.key == "as" and word.text.lower() in PLAYERS:
            players = True
        else:
            rest.append(word)
    phrase = Phrase(tuple(rest), phrase.story)
    if not (rest and (players or branch is not None)):
        return None
    if not issubclass(
        grammar_for(context.games).forms(_without_flags(phrase))[0].verb, Query | Export
    ):
        return None
    access = context.ledger.access
    if players and not access.players:
        access = access._replace(role="player")
    ledger = context.ledger.acting(access, branch)
    there = replace(context, players=access.players, branch=branch, opened=ledger)
    return there, untokenize(phrase)
