"""`completion`: Tab completion for a system shell."""

from typing import Literal

from .base import FrontEnd


class Completion(FrontEnd, frozen=True):
    """Print the script that makes Tab complete the `campaign` command in bash, zsh or fish."""

    usage = "completion SHELL"
    example = "completion bash"
    by_players = True
    previews = True

    shell: Literal["bash", "zsh", "fish"]
