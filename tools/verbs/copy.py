"""`copy`: copy a campaign between files and servers."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ...domain.core.blocks import notice, paragraph
from ...domain.core.names import counted
from ...ledger.storage import campaign_files, open_store
from .arguments import FileName, new_location
from .base import Tool
from .context import Answer, Context

if TYPE_CHECKING:
    from ...ledger.maintenance.copy import CopyResult


class Copy(Tool, frozen=True):
    """Copy a campaign, seal and all. Each end is a file or postgresql://HOST/DB?campaign=NAME."""

    usage = "copy FROM TO"
    example = "copy before-the-finale.backup restored.campaign"
    job = "Trust"

    from_: FileName
    to: FileName

    def run(self, context: Context) -> int:
        return copy_campaign(context, self.from_, new_location(self.to))


def copy_campaign(context: Context, source: str, target: str) -> int:
    from ...ledger.maintenance.copy import copy

    with closing(open_store(source)) as store:
        made = copy(store, target, context.installed)
    text = f"Copied {counted(made.rows, 'row')} of {store.name} to {made.campaign}."
    return report_copy(context, made, f"{text}\nSeal: {made.seal}")


def report_copy(context: Context, made: "CopyResult", text: str) -> int:
    blocks = [paragraph(text)]
    here = campaign_files()
    if len(here) == 2 and Path(made.campaign) in here and not context.named:
        blocks.append(
            notice("This folder now has two campaigns. Move one away, or choose with -c FILE.")
        )
    return context.give(Answer(made, blocks))
