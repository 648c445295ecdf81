"""`merge`: reunite two copies of one campaign."""

import os
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

from ....domain.core.errors import BadInput, Refusal, StorageError
from ....domain.core.field_types import ParsedText
from ....projections.previews import SIDES
from ...files.text import typed_path
from ...queries.reader import Reader
from ...storage import is_address, open_store
from ..corrections import Correction, Plan
from ..rebuild import WAYS
from ..writer import Writer, WriteResult


class Merge(Correction, frozen=True, kw_only=True):
    """Bring in what another copy of this campaign has. That copy is only read.

    FILE may be a PostgreSQL address too. If both copies have gone on, the other's new entries
    follow ours under new numbers, and its undos and corrections are made here as well. `conflicts`
    takes drop, waive or roll for entries that do not stand, and ours or theirs for entries that
    the copies corrected differently, or one of each: conflicts=theirs,drop.
    """

    usage = "merge FILE"
    example = "merge laptop.campaign"

    file: Annotated[str, ParsedText(str)]
    conflicts: tuple[Literal["drop", "waive", "roll", "ours", "theirs"], ...] = ()  # type: ignore[assignment]
    story: str = ""

    def policy(self) -> str:
        return self._one_of(WAYS)

    def _one_of(self, ways: tuple[str, ...]) -> str:
        given = [way for way in ways if way in self.conflicts]
        if len(given) > 1:
            raise BadInput(f"conflicts= takes {given[0]} or {given[1]}, not both.")
        return "".join(given)

    def plan(self, writer: Writer, reader: Reader) -> Plan | WriteResult:
        from .copies import compare
        from .fast_forward import fast_forward
        from .join import join

        # To drop what does not fit is to drop the other copy's correction too.
        side = self._one_of(SIDES) or ("ours" if self.policy() == "drop" else "")
        with closing(open_store(self._location(writer), read_only=True)) as store:
            copies = compare(writer.history, store)
            _check_as_previewed(writer, store.name, copies.theirs.history.heads.seal)
            if copies.only_behind:
                return fast_forward(writer, copies)
            return join(writer, reader, copies, side)

    def _location(self, writer: Writer) -> str | Path:
        if writer.folder is None:
            raise BadInput("Another copy cannot be read from here. Merge it in a terminal.")
        if is_address(self.file):
            return self.file
        for name in (self.file, f"{self.file}.campaign"):
            if os.path.isfile(path := typed_path(writer.folder, name)):  # noqa: PTH113
                return path
        raise StorageError(f"There is no campaign file {self.file}, so nothing was merged.")


def _check_as_previewed(writer: Writer, name: str, seal: str) -> None:
    """What is applied is what was shown, even if people are still playing on the other copy."""
    if writer.dry_run:
        writer.previewed[name] = seal
    elif writer.previewed.pop(name, seal) != seal:
        raise Refusal(
            "history.stale",
            f"{name} has changed since the preview, so nothing was merged. Try again.",
        )
