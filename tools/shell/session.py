"""One sitting at the prompt: each line goes to the same verbs as the command line's."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import click

from ...domain.core import limits
from ...domain.core.errors import BadInput, LedgerError, StorageError
from ...ledger.files.text import SAMPLE, check_size, stream_encoding
from ...ledger.notation.tokens import Phrase, Word, tokenize, untokenize
from ..verbs.base import Query
from ..verbs.catalog import FLAGS, GRAMMAR, HELP_FLAGS, execute, report
from ..verbs.context import PLAYERS, Context
from ..verbs.export import Export
from .feed import Feed

LEAVING = ("quit", "exit")
NOT_HERE = {
    "play": "You are playing already. To leave: quit",
    "demo": "demo could replace the campaign that is open here. Run it outside the prompt.",
    "serve": "serve needs a terminal of its own. What is entered on the web then shows here too.",
}
_HABIT = re.compile(r"^\s*campaign\s+", re.IGNORECASE)  # as in the help's examples


class Sitting:
    def __init__(self, context: Context) -> None:
        context.campaign = context.location  # a backup may soon stand beside the folder's only one
        context.conversing = context.json
        self.context = context
        self.feed = Feed(context.ledger)
        self.over = False

    def enter(self, line: str) -> int:
        """Carry out a line, and give its exit status."""
        line = _HABIT.sub("", line)
        try:
            phrase = tokenize(line)
            _check_possible(phrase)
            context, line = _in_view(self.context, phrase) or (self.context, line)
        except LedgerError as error:
            report(self.context, error)
            return error.status
        self.over = len(phrase.words) == 1 and phrase.words[0].bare in LEAVING
        if self.over or not phrase.words:
            return 0
        if self.context.json:  # a program expects one answer to each line, and no news
            return execute(context, line)
        # What arrives only now is printed first, but was not seen when the line was typed.
        seen = self.feed.shown
        self.tell_news()
        self.context.ledger.saw(seen)
        try:
            return execute(context, line)
        except (KeyboardInterrupt, click.Abort):
            self.feed.own.clear()  # if it was recorded after all, the news will say so
            raise
        finally:
            self.tell_news()

    def tell_news(self) -> None:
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
    if not issubclass(GRAMMAR.forms(_without_flags(phrase))[0].verb, Query | Export):
        return None
    access = context.ledger.access
    if players and not access.players:
        access = access._replace(role="player")
    ledger = context.ledger.acting(access, branch)
    there = replace(context, players=access.players, branch=branch, opened=ledger)
    return there, untokenize(phrase)


def play(context: Context) -> int:
    sitting = Sitting(context)
    if context.can_ask and os.environ.get("TERM") != "dumb":
        from .prompt import Prompt

        Prompt(sitting).run()
        return 0
    worst = 0
    for line in _input_lines():
        worst = max(worst, sitting.enter(line))
        if sitting.over:
            break
    return worst


def _input_lines() -> Iterator[str]:
    """Standard input's lines, each as soon as it is whole."""
    if not sys.stdin:
        return
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        stream = sys.stdin.buffer
        start = stream.peek(SAMPLE) if isinstance(stream, io.BufferedReader) else b""
        encoding = stream_encoding(start)
        # Bytes that are not text then fail their own line, and no other.
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        sys.stdin.reconfigure(encoding=encoding, errors=errors, newline=None)
    while line := sys.stdin.readline(limits.SCRIPT_BYTES + 1):
        check_size(len(line), limits.SCRIPT_BYTES, "A line of stdin")  # or it may never end
        yield line
