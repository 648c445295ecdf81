"""The lines typed at earlier prompts, for the up arrow. The GM's hold secrets."""

import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from pathlib import Path

from platformdirs import user_state_path
from prompt_toolkit.history import FileHistory

from ...ledger.permissions import Access
from ...ledger.storage.addresses import is_address, without_passwords

_MOST_RECALLED = 5_000


class TypedLines(FileHistory):
    """One private file for each campaign and each view. Play goes on if it cannot be kept."""

    def __init__(self, location: str, access: Access) -> None:
        place = without_passwords(location) if is_address(location) else Path(location).resolve()
        view = "players" if access.players else "gm"
        key = sha256(os.fsencode(f"{place}\n{access.seat or ''}")).hexdigest()[:24]
        self.path = (
            user_state_path("campaign-ledger", appauthor=False) / "history" / f"{view}-{key}"
        )
        super().__init__(self.path)

    def load_history_strings(self) -> Iterable[str]:
        try:
            return list(islice(super().load_history_strings(), _MOST_RECALLED))
        except OSError:
            return []

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.touch(mode=0o600)
            super().store_string(without_passwords(string))
