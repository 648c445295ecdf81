"""`demo`: write an example campaign, and show it."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...domain.core.blocks import BLANK, Block, Line, Verbatim, heading, notice
from ...domain.core.errors import BadInput, StorageError
from ...domain.core.names import counted, match, slug
from ...domain.games import demo
from ...domain.notation.tokens import quote
from ...domain.registry import Registry
from ...ledger import Ledger
from ...ledger.queries.reader import Reader
from ...ledger.storage import campaign_files
from ...projections.narration import sentences
from ...projections.selection import Selection
from ...projections.sheets import Sheet, status
from .arguments import GameName
from .base import Tool
from .context import Answer, Context
from .sheet import ShowSheet
from .status import Status

REQUEST = "campaign-demo"  # the request id of every row that a demo's script makes


class Demo(Tool, frozen=True):
    """Write an example to demo.campaign and show it: four sessions, or an evening of a game."""

    usage = "demo [GAME]"
    example = "demo genesys"
    job = "Start"

    game: GameName = ""

    def run(self, context: Context) -> int:
        games = context.installed
        game = self.game and match(self.game, {name: name for name in games}, "game")
        path = Path(context.campaign or "demo.campaign")
        _write(path, game, games)
        alone = campaign_files() == [path] and context.named in (None, str(path))
        command = _own_name() if alone else f"{_own_name()} -c {quote(str(path))}"
        with Ledger.open(path, games=games) as ledger, ledger.reading() as reader:
            table = status(reader.state(), reader.title)
            first = table.characters[0]
            sheet = ShowSheet("").blocks(first, reader.state().game_title(first.rules))
            shown = sheet if game else _tour(ledger, reader, command)
            blocks = [
                *Status().blocks(table),
                BLANK,
                *shown,
                BLANK,
                *_timeline(reader),
                BLANK,
                heading(f"Wrote {path}. Try next:"),
                *(Verbatim(f"  {command} {line}") for line in next_steps(game, first)),
            ]
        return context.give(Answer({"campaign": str(path), "status": table}, blocks))


def _own_name() -> str:
    """How to start this program from here: after `make demo` it is not on the PATH."""
    started = Path(sys.argv[0])
    if shutil.which("campaign") or started.stem != "campaign":
        return "campaign"
    here = Path.cwd()
    return quote(str(started.relative_to(here) if started.is_relative_to(here) else started))


def next_steps(game: str, sheet: Sheet) -> list[str]:
    path = next(line.path for line in sheet.lines if line.glance and line.path)
    if game:
        return [f"log --character {slug(sheet.name)}", f"why {path}", f"help {game}", "serve"]
    return list(demo.NEXT_STEPS)


def _write(path: Path, game: str, games: Registry) -> None:
    script = games[game].game.folder / "demo.play" if game else demo.SCRIPT
    title = f"An evening of {games[game].game.title}" if game else demo.TITLE
    if not script.is_file():
        raise BadInput(f"The game {game} has no demo.")
    with Ledger.create(title=title, games=games) as ledger:
        ledger.run(script.read_text("utf-8"), request_id=REQUEST)
        _remove_old_demo(path, games)
        ledger.save_as(path)


def _remove_old_demo(path: Path, games: Registry) -> None:
    if path.exists():
        if not _untouched(path, games):
            raise BadInput(
                f"{path} is not an untouched demo, so it was left alone. "
                "Delete it, or write the demo elsewhere: campaign -c other.campaign demo"
            )
        if Path(f"{path}-wal").exists():  # version 1.0 keeps one while it has a file open
            raise StorageError(f"{path} is open in another program. Close that first.")
        try:
            path.unlink()
        except OSError as error:
            raise StorageError(f"{path} cannot be replaced: {error.strerror}.") from None


def _untouched(path: Path, games: Registry) -> bool:
    with suppress(StorageError), Ledger.open(path, games=games) as ledger:
        return ledger.holds_only(REQUEST)
    return False


def _tour(ledger: Ledger, reader: Reader, command: str) -> Iterator[Block]:
    """A correction's preview, and the last recap. Neither changes the campaign."""
    from ..exports import FORMATS, Filters

    yield from (heading(demo.MISTAKE), notice(f"$ {command} {demo.CORRECTION} --dry-run"))
    yield from ledger.do(demo.CORRECTION, dry_run=True).lines()
    session = str(reader.state().story.session - 1)
    yield from (BLANK, heading("The last session's recap, ready to post"))
    yield notice(f"$ {command} export recap --session {session} --as players")
    recap = b"".join(FORMATS["recap"].render(reader.players_view(), Filters(session))).decode()
    yield from (Line("text", text, 2) for text in recap.splitlines())


def _timeline(reader: Reader) -> Iterator[Line]:
    from ...projections.timeline import Timeline

    yield heading("Timeline")
    for session, scene, steps in Timeline(reader.steps, Selection()).walk():
        if session.number and scene is session.scenes[0]:
            yield Line("head", session.heading, 1)
        if scene.kind:
            yield Line("text", f"{scene.heading} ({counted(scene.count, 'entry', 'entries')})", 3)
        for step in steps:
            if any(event.highlight for event in step.entry.events):
                yield Line("story", sentences(step), 5, f"#{step.entry.number}")
