"""What a game's recaps say of its numbers. What they say of its events, each event declares."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from .values import Key


class Harm(NamedTuple):
    """A number on a sheet that play wears down. A recap sums it, and says where it stands."""

    key: Key
    noun: str
    plural: str = ""  # if it differs
    verb: str = "takes"
    falls: bool = False  # harm lowers it, from a maximum at `KEY.max`

    def counted(self, amount: int) -> str:
        return f"{amount} {self.noun if amount == 1 else self.plural or self.noun}"


class RecapRules(NamedTuple):
    harm: tuple[Harm, ...] = ()
    # What else still troubles a character at the end, from their sheet.
    troubles: Callable[[Any], Iterable[str]] = lambda sheet: ()
    growth: Mapping[Key, str] = {}  # labels of the sheet's values whose rise is growth
    table: Mapping[Key, str] = {}  # labels of the table's values that a recap ends with
    # For a game file, by the names in `MoveTold`: the moves that are notable, and their sentences.
    notable: frozenset[str] = frozenset()
    sentences: Mapping[str, str] = {}
    # Whether a sheet stands for several, so that "Guards suffer" and not "Guards suffers".
    is_group: Callable[[Any], bool] = lambda sheet: False


GAP = re.compile(r"\{\s*([^{}]*?)\s*\}")  # in one of those sentences
