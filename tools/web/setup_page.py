"""The Setup page: what a GM needs before the first scene, and a backup to keep."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from ...domain.core import limits
from ...domain.core.errors import StorageError
from ...domain.core.names import slug
from ...domain.core.ruleset import games_of
from ...domain.core.state import State
from ...ledger import Ledger
from ...ledger.permissions import IMPORT, SEE_SECRETS
from .drawing import draw_page
from .served_campaign import Visit
from .share import download
from .undo_offers import undo_offers


def game_titles(state: State) -> dict[str, str]:
    """Of each game that is enabled or could be, by name."""
    shipped = {name: path.read_text("utf-8") for name, path in games_of(state).files.items()}
    games = games_of(state).with_files(shipped | state.game_files)
    return {name: it.game.title for name, it in games.items()}


def setup(visit: Visit) -> str:
    visit.check(IMPORT)
    archive = visit.archive
    with archive.reading() as reader:
        state = reader.state()
        return draw_page(
            "setup.html",
            visit,
            reader,
            games=game_titles(state),
            enabled=list(state.rules),
            party=[it.name for it in state.active() if not it.npc],
            npcs=sum(it.npc for it in state.active()),
            calendar=state.calendar and state.calendar.name,
            story=state.story,
            most_bytes=limits.IMPORT_BYTES,
            offers=undo_offers(archive, reader),
        )


def backup(visit: Visit) -> Response:
    """The whole campaign as a file that opens by itself, checked before it is sent."""
    visit.check(SEE_SECRETS)
    archive = visit.archive
    with TemporaryDirectory() as folder:
        path = Path(folder, "backup")
        with archive.reading() as reader:
            archive.save_as(path)
        try:
            with Ledger.open(path, games=archive.games) as copy:
                problems = list(copy.verify(reader.seal).problems)
        except StorageError as error:  # it names a file that is about to go
            problems = [str(error).replace(str(path), "The campaign")]
        if problems:
            raise StorageError(f"The backup failed its check: {problems[0]}")
        content = path.read_bytes()
    name = f"{slug(reader.title)}-{time.strftime('%Y-%m-%d')}.backup"
    return download(name, content, "application/octet-stream")
