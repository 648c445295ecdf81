"""`rules check`: find the mistakes in a game file, and play its examples."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...domain.core.blocks import Block, Line, heading, note, paragraph
from ...domain.core.names import counted
from .arguments import Encoding, FileName
from .base import Tool
from .context import Answer, Context

if TYPE_CHECKING:
    from ...ledger.maintenance.check_game import GameCheck


class CheckRules(Tool, frozen=True):
    """List every mistake in a game file, and play its examples. No campaign is changed."""

    usage = "rules check FILE"
    example = "rules check luck.toml"
    job = "Your own game"
    previews = True

    file: FileName
    encoding: Encoding = ""

    def run(self, context: Context) -> int:
        from ...ledger.maintenance.check_game import check_game_file

        found = check_game_file(
            Path(), self.file, self.encoding, context.installed, context.game_files()
        )
        return context.give(Answer(found, self._blocks(found), bool(found.failures)))

    def _blocks(self, found: "GameCheck") -> Iterator[Block]:
        yield from map(note, found.warnings)
        for name, problem in found.failures.items():
            yield heading(f"The example {name} fails:")
            yield from (Line("problem", line, 2) for line in problem.splitlines())
        if not found.failures:
            parts = counted(found.values, "value"), counted(len(found.moves), "move")
            examples = counted(found.examples, "example holds", "examples hold")
            yield heading(f"{found.title} has no mistakes: {', '.join(parts)}, and {examples}.")
            yield paragraph(f"To play it: rules add {self.file}")
