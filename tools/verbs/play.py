"""`play`: open a prompt."""

from .base import FrontEnd


class Play(FrontEnd, frozen=True):
    """Open a prompt on the campaign, with completion, history and others' entries as they arrive.

    `quit` or Ctrl-D leaves. With no terminal, it reads its lines from standard input.
    """

    usage = "play"
    example = "play"
    by_players = True
