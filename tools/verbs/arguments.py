"""Types of argument that several verbs take."""

import os
from pathlib import Path
from typing import Annotated

from ...domain.core.errors import BadInput
from ...domain.core.field_types import ParsedText
from ...domain.game_files.add_rules import game_names
from ...domain.notation.deferred_fields import Deferred
from ...ledger.files.text import encoding_named
from ...ledger.storage import is_address

FileName = Annotated[str, ParsedText(str)]


Encoding = Annotated[str, ParsedText(encoding_named)]


GameName = Annotated[str, Deferred(lambda scope: game_names(scope.state))]


def new_location(typed: str, suffix: str = ".campaign") -> str:
    """Where a new campaign goes: a bare file name gets its suffix."""
    if is_address(typed):
        return typed
    if typed.endswith(("/", os.sep)) or Path(typed).name in ("", ".."):
        raise BadInput(f'"{typed}" is a folder. Give the name of a new file.')
    return typed if Path(typed).suffix else typed + suffix
