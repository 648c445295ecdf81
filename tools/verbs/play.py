"""The verbs that make typing quick: the prompt, and completion in a system shell."""

from typing import Literal

from ...domain.core.errors import BadInput
from ..verbs.base import Tool
from ..verbs.context import Context


class Play(Tool, frozen=True):
    """Open a prompt on the campaign, with completion, history and others' entries as they arrive.

    `quit` or Ctrl-D leaves. With no terminal, it reads its lines from standard input.
    """

    usage = "play"
    example = "play"
    job = "Start"
    by_players = True

    def run(self, context: Context) -> int:
        from ..shell.repl import play

        if context.request_id is not None:
            raise BadInput("play takes no --request-id: only its first line would count.")
        return play(context)


class Completion(Tool, frozen=True):
    """Print the script that makes Tab complete the `campaign` command in bash, zsh or fish."""

    usage = "completion SHELL"
    example = "completion bash"
    job = "Start"
    by_players = True
    previews = True

    shell: Literal["bash", "zsh", "fish"]

    def run(self, context: Context) -> int:
        from .completion import script_for

        script = script_for(self.shell)
        if context.json:
            context.out.json({"shell": self.shell, "script": script})
        else:
            context.out.document([script.encode()])
        return 0
