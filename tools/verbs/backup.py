"""`backup`: save a checked copy in a new file."""

from contextlib import suppress

from ...ledger.storage.row_format import TooNew
from .arguments import FileName, new_location
from .base import Tool
from .context import Context
from .copy import copy_campaign


class Backup(Tool, frozen=True):
    """Save a checked copy of the campaign in a new file. It is safe during play."""

    usage = "backup FILE"
    example = "backup before-the-finale"
    job = "Trust"

    file: FileName

    def run(self, context: Context) -> int:
        if context.opened:  # at the prompt, another file may have taken the open campaign's name
            with suppress(TooNew):
                context.opened.seal()
        # Not `.campaign`: with two of those in the folder, the next command would ask which.
        return copy_campaign(context, context.location, new_location(self.file, ".backup"))
