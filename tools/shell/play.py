"""Starting the prompt, or reading lines from standard input where there is no terminal."""

import io
import os
import sys
from collections.abc import Iterator

from ...domain.core import limits
from ...domain.core.errors import BadInput
from ...ledger.files.text import SAMPLE, check_size, stream_encoding
from ..verbs.context import Context
from .session import ShellSession


def play(context: Context) -> int:
    if context.request_id is not None:
        raise BadInput("play takes no --request-id: only its first line would count.")
    session = ShellSession(context)
    if context.can_ask and os.environ.get("TERM") != "dumb":
        from .prompt import Prompt

        Prompt(session).run()
        return 0
    worst = 0
    for line in _input_lines():
        worst = max(worst, session.enter(line))
        if session.ended:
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
