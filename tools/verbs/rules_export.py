"""`rules export`: a game's file, to read or to start your own from."""

import os
from pathlib import Path

from ...domain.core.blocks import paragraph
from ...domain.core.errors import BadInput
from ...domain.core.names import match
from .arguments import FileName, GameName
from .base import Tool
from .context import Answer, Context


class ExportRules(Tool, frozen=True):
    """Write out a game's file, to `-o FILE` or standard output, to read or to change."""

    usage = "rules export GAME"
    example = "rules export fifth -o my-game.toml"
    job = "Your own game"
    by_players = True
    only_reads = True

    game: GameName
    output: FileName = ""

    def run(self, context: Context) -> int:
        texts = context.game_files()
        game = match(self.game, {it: it for it in (*texts, *context.installed)}, "game")
        if game not in texts:
            raise BadInput(
                f"{game} is not written as a file. To change its numbers, see: rules show {game}. "
                f'To add moves to it, start a file with: extends = "{game}"'
            )
        if self.output not in ("", "-"):
            return self._save(context, game, texts[game])
        if context.json:
            context.out.json({"game": game, "text": texts[game]})
        else:
            context.out.document([texts[game].encode()])
        return 0

    def _save(self, context: Context, game: str, text: str) -> int:
        from ..exports.save_file import save

        path = Path(os.path.expanduser(self.output))  # noqa: PTH111
        if os.path.isfile(path):  # noqa: PTH113
            raise BadInput(f"{path} exists, and may hold your own changes. Choose another name.")
        save(path, [text.encode()])
        said = f"Wrote {path}. After you change it: rules check {path}"
        return context.give(Answer({"game": game, "file": str(path)}, [paragraph(said)]))
