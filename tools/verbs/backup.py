"""`backup`: save a checked copy in a new file."""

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
        # Not `.campaign`: with two of those in the folder, the next command would ask which.
        return copy_campaign(context, context.location, new_location(self.file, ".backup"))
