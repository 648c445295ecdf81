"""The rolling backups that `session end` keeps beside a campaign file."""

import re
import time
from contextlib import suppress
from pathlib import Path

from ...domain.core.errors import LedgerError
from ..storage import Store
from .copy import copy_rows

KEPT = 5
_NAME = re.compile(r"([0-9]{4,})-[0-9]{4}-[0-9]{2}-[0-9]{2}\.campaign")
_DAY = 24 * 60 * 60


def back_up(store: Store) -> tuple[str, ...]:
    """Add a backup, and only then drop the oldest. Gives a warning if that fails."""
    if store.path is None:
        return ()
    folder = store.path.with_name(f"{store.path.name}-backups")
    try:
        folder.mkdir(exist_ok=True)
        # By a count, since a clock can be wrong. Files with other names are the GM's own.
        found = {path: _NAME.fullmatch(path.name) for path in folder.iterdir()}
        earlier = sorted((int(name[1]), path) for path, name in found.items() if name)
        count = earlier[-1][0] + 1 if earlier else 1
        copy_rows(store, folder / f"{count:04}-{time.strftime('%Y-%m-%d')}.campaign")
    except (LedgerError, OSError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        return (f"The session's end is recorded, but its backup in {folder.name} failed: {cause}",)
    for _, path in earlier[: 1 - KEPT]:
        with suppress(OSError):
            path.unlink()
    _sweep(folder)
    return ()


def _sweep(folder: Path) -> None:
    """Remove what a backup that was killed left behind."""
    for draft in folder.glob(".*.draft*"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _DAY:
                draft.unlink()
