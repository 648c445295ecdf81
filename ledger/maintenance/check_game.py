"""Trying a game file in a campaign that is only in memory."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from ...domain.core import limits
from ...domain.core.errors import BadInput, LedgerError
from ...domain.game_files.add_rules import AddRules, is_path
from ...domain.game_files.file_game import FileGame
from ...domain.notation.tokens import tokenize
from ...domain.registry import Registry
from ..files.games import with_file_text
from ..history.heads import MAIN
from ..history.history import History
from ..journal.rows import Position
from ..permissions import Access
from ..storage import MemoryStore
from ..writes.dispatch import perform
from ..writes.scripts import numbered_lines
from ..writes.writer import Writer


class GameCheck(Struct, frozen=True):
    name: str
    title: str
    values: int
    moves: tuple[str, ...]
    examples: int
    failures: dict[str, str]  # why each example that fails does, by its name
    warnings: tuple[str, ...]


def check_game_file(
    folder: Path, file: str, encoding: str, games: Registry, known: Mapping[str, str]
) -> GameCheck:
    """Raises if it has mistakes. `known` has the text of the game files that it may extend."""
    notes: list[str] = []
    named = AddRules(file if is_path(file) else f"./{file}", encoding=encoding)
    command = with_file_text(named, folder, notes.append)
    game = FileGame(command.file_text)
    commands, base, left = [command], game.definition.extends, dict(known)
    left.pop(game.name, None)
    while text := left.pop(base, ""):
        commands.insert(0, AddRules(f"{base}.toml", file_text=text))
        base = FileGame(text).definition.extends
    if base in games:
        commands.insert(0, AddRules(base))
    _play(games, commands, "")
    it, failures = game.definition, {}
    for number, example in enumerate(it.examples, 1):
        try:
            _play(games, commands, example.play)
        except LedgerError as error:
            failures[f'{number}, "{example.name}",' if example.name else str(number)] = str(error)
    values = len(it.sheet) + len(it.table)
    return GameCheck(
        game.name, game.title, values, tuple(game.moves), len(it.examples), failures, tuple(notes)
    )


def _play(games: Registry, commands: list[AddRules], script: str) -> None:
    """A die that a line does not give falls on 1, so that an example always goes the same way."""
    history = History(MemoryStore(), games)
    writer = Writer(history, Access(), "example", lambda sides: 1)

    def play() -> None:
        writer.append("init", branch=MAIN, base=Position(0, 0), name="Example")
        for command in commands:
            writer.enter(command)
        for _, line in numbered_lines(script):
            try:
                perform(writer, tokenize(line))
            except LedgerError as error:
                raise BadInput(f"{line}\n{error}") from None
            if len(writer.reader().state().subjects) > limits.EXAMPLE_SUBJECTS:
                raise BadInput(f"An example has {limits.EXAMPLE_SUBJECTS} characters at most.")

    history.transact(play)
