"""Real processes for the fault tests. Run as a program, it is the child's side."""

import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from campaign_ledger.ledger import Ledger, LedgerError


class Child:
    def __init__(self, process):
        self.process = process

    def send(self, *requests):
        """Each request is the text of a script, or that and its request id."""
        self.process.stdin.write(json.dumps(requests) + "\n")
        self.process.stdin.flush()

    def answer(self):
        return json.loads(self.process.stdout.readline())

    def finish(self):
        """Let it exit, and give the answers that were not yet read."""
        self.process.stdin.close()
        answers = [json.loads(line) for line in self.process.stdout if line.endswith("\n")]
        self.process.wait(60)
        return answers


@contextmanager
def children(location, many=1):
    """Processes that each have the campaign open, and wait to be sent requests."""
    with ExitStack() as stack:
        started = []
        for _ in range(many):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = subprocess.Popen([sys.executable, __file__, str(location)], **pipes)
            stack.enter_context(process)
            stack.callback(process.kill)
            started.append(Child(process))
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


def _serve(location):
    with Ledger.open(location) as ledger:
        print('"ready"', flush=True)
        for line in sys.stdin:
            for request in json.loads(line):
                print(json.dumps(_answer(ledger, request)), flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
