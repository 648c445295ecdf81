"""The process around the verbs: its options, its streams and its exit status."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

import click

from ...domain.core.errors import BadInput
from ...domain.core.verbs import Verb
from ...domain.notation.tokens import STORY_MARKS, joined
from ...domain.registry import SHIPPED_GAMES, Registry
from ..verbs.completion import Completion
from ..verbs.context import Context
from ..verbs.execute import FLAGS, HELP_FLAGS, execute, report
from ..verbs.serve import Serve
from .options import COMPLETE_VARIABLE, context_and_words


class Invocation(NamedTuple):
    """What click passes on without reading it."""

    story: Sequence[str]  # the arguments from the lone `--` on
    games: Registry


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.option("-c", "--campaign", metavar="FILE|URL")
@click.option("--branch")
@click.option("--as", "views", multiple=True)
@click.option("--by")
@click.option("--request-id")
@click.version_option(package_name="campaign-ledger", message="%(package)s %(version)s")
@click.argument("words", nargs=-1, type=click.UNPROCESSED)
@click.pass_obj
def campaign(invocation: Invocation, /, **given: Any) -> int:
    context, words = context_and_words(given)
    context.installed, context.launch = invocation.games, _launch
    with closing(context):
        return execute(context, _line([*words, *invocation.story]))


def _line(arguments: Sequence[str]) -> str:
    """The arguments as a line. Flags go first, since one argument may be a line with a story."""
    end = next((n for n, each in enumerate(arguments) if each in STORY_MARKS), len(arguments))
    flags = [each for each in arguments[:end] if each.lower() in (*FLAGS, *HELP_FLAGS)]
    words = [each for each in arguments[:end] if each not in flags]
    line = joined([*words, *arguments[end:]])
    return line if line.lstrip().startswith("#") else " ".join([*flags, line])


def _launch(verb: Verb, context: Context) -> int:
    """Start a front end. Each is slow to import, so that waits until it is wanted."""
    if isinstance(verb, Serve):
        from ..web.server import serve

        return serve(context, verb.host, verb.port, verb.url)
    if isinstance(verb, Completion):
        from .completion import print_script

        return print_script(campaign, verb.shell, context)
    from ..shell.play import play

    return play(context)


def run(arguments: Sequence[str], games: Registry = SHIPPED_GAMES) -> int:
    """The `campaign` command, without leaving the process."""
    if COMPLETE_VARIABLE in os.environ:
        from . import completion  # noqa: F401  (it registers its shells with click)
    # Click would drop the lone `--` that starts a story, so it never sees that part.
    story = arguments.index("--") if "--" in arguments else len(arguments)
    try:
        status: int = campaign.main(
            arguments[:story],
            "campaign",
            standalone_mode=False,
            obj=Invocation(arguments[story:], games),
        )
    except click.ClickException as error:
        report(Context(json="--json" in arguments[:story]), BadInput(error.format_message()))
        return BadInput.status
    except click.Abort:
        click.echo("Stopped.", err=True)
        return 130
    return status


def _tidy_up_when_ended() -> None:
    """A closed terminal or a `kill` then leaves no draft behind, as Ctrl-C leaves none."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # `nohup` ignores one
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def main() -> None:
    _tidy_up_when_ended()
    # A service, or pythonw, may start us with no streams at all.
    sys.stdout, sys.stderr = (
        it or io.TextIOWrapper(io.BytesIO()) for it in (sys.stdout, sys.stderr)
    )
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe a legacy code page, which cannot hold most names.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        status = run(sys.argv[1:])
    except OSError as error:  # of standard output itself: a full disk, say
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        problem = f"The answer could not be written: {error.strerror or error}."
        click.echo(f"{problem} An entry may be recorded all the same: see the log.", err=True)
        status = 3
    sys.exit(status)
