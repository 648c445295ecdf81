"""The prompt on a terminal: editing, completion, the two lines below it, and news above it."""

import asyncio
from collections.abc import Iterator

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.buffer import CompletionState
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.styles import Style

from ...domain.core.errors import StorageError
from ...domain.notation.completion import Candidate, complete, forms_meant
from ...domain.notation.grammar import Grammar
from ...domain.registry import registry_of
from ...ledger.storage.addresses import without_passwords
from ...ledger.writes.scripts import numbered_lines
from ..terminal.screen import safe
from ..verbs.catalog import grammar_for
from .session import LEAVING, NOT_HERE, ShellSession
from .typed_lines import TypedLines

_POLL = 0.2  # seconds between looks at the campaign
_KEYS = "Tab completes · help lists the verbs · quit leaves"
_STYLE = Style.from_dict(
    {"prompt": "bold", "bottom-toolbar": "noreverse", "status": "reverse", "trouble": "ansired"}
)


class Prompt(Completer):
    def __init__(self, session: ShellSession) -> None:
        self._session, self._feed, self._context = session, session.feed, session.context
        self._trouble = ""
        access = self._context.ledger.access
        keys = KeyBindings()
        keys.add("tab")(self._tab)
        self._editor = PromptSession[str](
            [("class:prompt", f"{safe(access.by)}> ")],
            history=TypedLines(self._context.location, access),
            completer=self,
            complete_while_typing=True,
            bottom_toolbar=self._below,
            key_bindings=keys,
            style=_STYLE,
        )

    @property
    def _grammar(self) -> Grammar:
        return grammar_for(registry_of(self._feed.scope.state))

    def run(self) -> None:
        while not self._session.ended:
            try:
                text = self._editor.prompt(pre_run=self._start_watching)
            except KeyboardInterrupt:
                continue
            except EOFError:
                return
            try:
                # A paste may hold several lines. Those after a failure may depend on it.
                lines = [line for _, line in numbered_lines(text)]
                while lines and not self._session.enter(lines.pop(0)) and not self._session.ended:
                    pass
                if lines:
                    self._context.err.say(f"Not entered, from here on: {lines[0]}", "warning")
            except (KeyboardInterrupt, click.Abort):
                self._context.err.say("\nStopped.")

    def _start_watching(self) -> None:
        self._editor.app.create_background_task(self._watch())

    async def _watch(self) -> None:
        while True:
            before = self._feed.status, self._trouble
            try:
                await asyncio.to_thread(self._feed.look)  # a slow server must not stall the keys
                self._trouble = ""
            except StorageError as error:
                self._trouble = without_passwords(str(error))
            if self._feed.waiting:
                await run_in_terminal(lambda: self._feed.show(self._context.out))
            if before != (self._feed.status, self._trouble):
                self._editor.app.invalidate()
            await asyncio.sleep(_POLL)

    def _candidates(self, line: str) -> list[Candidate]:
        found = complete(self._grammar, line, self._feed.scope, self._context.access.may)
        return [it for it in found if it.start or it.text not in NOT_HERE] + [
            Candidate(word, 0, "Leave the prompt") for word in LEAVING if word.startswith(line)
        ]

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        line = document.current_line_before_cursor
        for it in self._candidates(line):
            yield Completion(it.text, it.start - len(line), safe(it.text), safe(it.hint))

    def _tab(self, event: KeyPressEvent) -> None:
        """Take the only candidate and go on to the next word, or step through several."""
        buffer = event.current_buffer
        line = buffer.document.current_line_before_cursor
        menu = buffer.complete_state
        if menu and menu.current_completion:
            buffer.complete_next()
        elif len(found := self._candidates(line)) == 1:
            buffer.delete_before_cursor(len(line) - found[0].start)
            buffer.insert_text(found[0].text + (" " if found[0].finished else ""))
        elif found:
            # Set here, not in the background, so that keys typed quickly keep their order.
            every = list(self.get_completions(buffer.document, CompleteEvent()))
            buffer.complete_state = CompletionState(buffer.document, every)
            buffer.complete_next()

    def _below(self) -> StyleAndTextTuples:
        line = self._editor.default_buffer.document.current_line_before_cursor
        forms = forms_meant(self._grammar, line, self._feed.scope, self._context.access.may)
        usages = dict.fromkeys(form.synopsis for form in forms)
        usage = " | ".join(usages if len(usages) < 3 else dict.fromkeys(f.name for f in forms))
        first = ("class:trouble", self._trouble) if self._trouble else ("", usage or _KEYS)
        status = self._feed.status
        if self._context.players:
            status += " · players' view"
        return [(first[0], f" {safe(first[1])}\n"), ("class:status", f" {safe(status)} ")]
