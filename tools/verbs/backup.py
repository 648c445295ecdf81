"""The verbs that copy a campaign: to keep it, to move it, or to rescue it."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ...domain.core.names import counted
from ...ledger.notation.tokens import quote
from ...ledger.storage import campaign_files, open_store
from .context import Context, Tool
from .run import FileName, new_location

if TYPE_CHECKING:
    from ...ledger.maintenance.copy import CopyResult


class Backup(Tool, frozen=True):
    """Save a checked copy of the campaign in a new file. It is safe during play."""

    usage = "backup FILE"
    example = "backup before-the-finale"
    job = "Trust"

    file: FileName

    def run(self, context: Context) -> int:
        # Not `.campaign`: with two of those in the folder, the next command would ask which.
        return _copy(context, context.location, new_location(self.file, ".backup"))


class Copy(Tool, frozen=True):
    """Copy a campaign, seal and all. Each end is a file or postgresql://HOST/DB?campaign=NAME."""

    usage = "copy FROM TO"
    example = "copy before-the-finale.backup restored.campaign"
    job = "Trust"

    from_: FileName
    to: FileName

    def run(self, context: Context) -> int:
        return _copy(context, self.from_, new_location(self.to))


class Salvage(Tool, frozen=True):
    """Save the sound rows of a damaged campaign into a new one. The damaged one is only read."""

    usage = "salvage FILE"
    example = "salvage rescued.campaign"
    job = "Trust"

    file: FileName

    def run(self, context: Context) -> int:
        from ...ledger.maintenance.copy import salvage

        context.close()
        saved = salvage(context.location, new_location(self.file))
        rest = (
            "No row was damaged, so that is all of them."
            if saved.whole
            else "Whatever came after is lost to the damage. A backup may hold more."
        )
        rows = f"{counted(saved.rows, 'row')}, up to entry #{saved.last_entry},"
        look = f"To see where it ends: campaign -c {quote(saved.campaign)} log"
        return _tell(context, saved, f"Saved {rows} in {saved.campaign}.\n{rest}\n{look}")


def _copy(context: Context, source: str, target: str) -> int:
    from ...ledger.maintenance.copy import copy

    with closing(open_store(source)) as store:
        made = copy(store, target)
    text = f"Copied {counted(made.rows, 'row')} of {store.name} to {made.campaign}."
    return _tell(context, made, f"{text}\nSeal: {made.seal}")


def _tell(context: Context, made: "CopyResult", text: str) -> int:
    context.answer(made, text)
    here = campaign_files()
    if len(here) == 2 and Path(made.campaign) in here and not (context.named or context.json):
        context.out.say(
            "This folder now has two campaigns. Move one away, or choose with -c FILE.", "notice"
        )
    return 0
