"""Real processes for the fault tests."""

import multiprocessing
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

from campaign_ledger.ledger import Ledger, LedgerError

if "forkserver" in multiprocessing.get_all_start_methods():  # importing once is much quicker
    CONTEXT = multiprocessing.get_context("forkserver")
    CONTEXT.set_forkserver_preload(["pytest", "campaign_ledger.ledger", "eventsourcing.postgres"])
else:
    CONTEXT = multiprocessing.get_context("spawn")


class Child:
    def __init__(self, location):
        self._pipe, theirs = CONTEXT.Pipe()
        self.process = CONTEXT.Process(target=_serve, args=(str(location), theirs))
        self.process.start()
        theirs.close()

    def send(self, *requests):
        """Each is a line or a script, or that and its request id. Sending none ends the child."""
        self._pipe.send(requests)

    def answer(self):
        assert self._pipe.poll(120), "the child does not answer"
        return self._pipe.recv()

    def finish(self):
        """Let it exit, and give the answers that were not yet read."""
        answers = []
        with suppress(ConnectionError):
            self.send()
        with suppress(EOFError, ConnectionError):
            while True:
                answers.append(self.answer())
        self.process.join(60)
        return answers


@contextmanager
def children(location, many=1):
    """Processes that each have the campaign open, and wait to be sent requests."""
    with ExitStack() as stack:
        started = []
        for _ in range(many):
            started.append(child := Child(location))
            stack.callback(child.process.join)
            stack.callback(child.process.kill)
        assert [child.answer() for child in started] == ["ready"] * many
        yield started


# Root ignores file modes until it gives up its capabilities.
UNPRIVILEGED = """
import ctypes, os
if os.geteuid() == 0:
    version, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(version, none) == 0
"""


def command(*words, first=""):
    """A whole `campaign` process, which runs the code `first` before anything else."""
    code = f"{first}\nfrom campaign_ledger.tools.cli import main\nmain()"
    done = subprocess.run(
        [sys.executable, "-B", "-c", code, *map(str, words)], capture_output=True, encoding="utf-8"
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def _answer(ledger, request):
    text, request_id = (request, None) if isinstance(request, str) else request
    try:
        done = (ledger.run if "\n" in text else ledger.do)(text, request_id=request_id)
    except LedgerError as error:
        return getattr(error, "rule", str(error))
    return "repeated" if done.repeated else "recorded"


def _serve(location, pipe):
    with Ledger.open(location) as ledger:
        pipe.send("ready")
        while requests := pipe.recv():
            for request in requests:
                pipe.send(_answer(ledger, request))
