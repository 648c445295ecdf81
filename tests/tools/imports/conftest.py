import shutil
from pathlib import Path

import pytest

from campaign_ledger.domain.core.field_types import Scope
from campaign_ledger.domain.notation.grammar import command_grammar
from campaign_ledger.domain.notation.tokens import tokenize
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger
from campaign_ledger.ledger.writes.scripts import numbered_lines, script_line

FILES = Path(__file__).parent / "files"


class Folder:
    """A folder with the sample files in it, and the campaign that importing makes there."""

    def __init__(self, campaign):
        self.run = lambda line: campaign(f"-c it.campaign {line}")

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, name):
        return Path(name).read_text("utf-8")

    def take(self, words, text=None):
        """Import, first writing `text` to the first file. Gives the report."""
        if text is not None:
            self.write(words.split()[0], text)
        answer = self.run(f"import {words} --json")
        assert answer.status == 0, answer.err
        if answer.json["recorded"]:
            self._check_commands_can_be_typed()
        return answer.json

    def remarks(self, words, text=None):
        return [(each["line"], each["message"]) for each in self.take(words, text)["remarks"]]

    def failure(self, words, text=None):
        if text is not None:
            self.write(words.split()[0], text)
        before = {path: path.read_bytes() for path in Path().glob("*.campaign*")}
        answer = self.run(f"import {words}")
        assert answer.status in (2, 3)
        assert {path: path.read_bytes() for path in Path().glob("*.campaign*")} == before
        return answer.err

    def values(self, players=False):
        with Ledger.open("it.campaign", players=players) as ledger:
            return ledger.values()

    def stories(self, players=False):
        with Ledger.open("it.campaign", players=players) as ledger, ledger.reading() as reader:
            return [s.entry.command.story for s in reader.steps() if s.entry.command.story]

    def _check_commands_can_be_typed(self):
        with Ledger.open("it.campaign") as ledger, ledger.reading() as reader:
            for step in reader.steps():
                scope, command = Scope(step.before), step.entry.command
                ((_, line),) = numbered_lines(
                    script_line(command_grammar(SHIPPED_GAMES).format(command, scope))
                )
                assert command_grammar(SHIPPED_GAMES).parse(tokenize(line), scope).verb == command


@pytest.fixture
def folder(campaign, tmp_path):
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)
    return Folder(campaign)
