"""`salvage`: save the sound rows of a damaged campaign."""

from ...domain.core.names import counted
from ...domain.notation.tokens import quote
from .arguments import FileName, new_location
from .base import Tool
from .context import Context
from .copy import report_copy


class Salvage(Tool, frozen=True):
    """Save the sound rows of a damaged campaign into a new one. The damaged one is only read."""

    usage = "salvage FILE"
    example = "salvage rescued.campaign"
    job = "Trust"

    file: FileName

    def run(self, context: Context) -> int:
        from ...ledger.maintenance.salvage import salvage

        context.close()
        saved = salvage(context.location, new_location(self.file), context.installed)
        rest = (
            "No row was damaged, so that is all of them."
            if saved.whole
            else "Whatever came after is lost to the damage. A backup may hold more."
        )
        rows = f"{counted(saved.rows, 'row')}, up to entry #{saved.last_entry},"
        look = f"To see where it ends: campaign -c {quote(saved.campaign)} log"
        return report_copy(context, saved, f"Saved {rows} in {saved.campaign}.\n{rest}\n{look}")
