"""`init`: start a campaign."""

import os
from pathlib import Path

from ...domain.core.blocks import Line, paragraph
from ...domain.core.errors import BadInput
from ...domain.core.names import listed, without_the
from ...domain.game_files.add_rules import game_names
from ...domain.notation.tokens import quote
from ...ledger import Ledger
from ...ledger.storage import campaign_files
from .arguments import FileName, GameName, new_location
from .base import Tool
from .context import Answer, Context


class Init(Tool, frozen=True):
    """Start a campaign in a new file, with the games that `rules` lists."""

    usage = "init [FILE]"
    example = 'init harbour.campaign --title "Salt and Glass" --rules progeny'
    job = "Start"

    file: FileName = ""
    title: str = ""
    rules: tuple[GameName, ...] = ()

    def run(self, context: Context) -> int:
        location = self.file or context.named
        if not location:
            raise BadInput(f"init needs the name of a new file.\n  Example: {self.example}")
        if self.file:
            location = new_location(location)
        with (
            Ledger.create(
                location,
                title=self.title,
                rules=self.rules,
                by=context.by or "GM",
                games=context.installed,
            ) as ledger,
            ledger.reading() as reader,
        ):
            name, state = ledger.name, reader.state()
        games = list(state.rules)
        alone = campaign_files() == [Path(name)]
        implied = location == os.environ.get("CAMPAIGN") or (alone and not context.named)
        command = "campaign" if implied else f"campaign -c {quote(name)}"
        steps = (
            []
            if games
            else [
                f"rules add {'|'.join(game_names(context.installed.empty_state()))}   (or no game)"
            ]
        )
        steps += [
            "character add NAME FIELD=VALUE...   (the fields: help character add)",
            "session start",
            "scene start TITLE",
        ]
        titles = listed(without_the(state.game_title(it)) for it in games)
        rules = f", with the {titles} rules" if games else ""
        blocks = [paragraph(f"Started {name}{rules}. Next:")]
        blocks += [Line("text", f"{command} {step}", 2) for step in steps]
        data = {"campaign": name, "title": reader.title, "rules": games}
        return context.give(Answer(data, blocks))
