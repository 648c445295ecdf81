"""Telling money from things. The ledger keeps money in meters, which `pay` and `split` work on."""

import re

from ....domain.core.subjects import Subject
from ..context import letters

_SHORT = {"pp": "platinum", "gp": "gold", "ep": "electrum", "sp": "silver", "cp": "copper"}
_MONEY = re.compile(
    f"({'|'.join([*_SHORT, *_SHORT.values()])})(?:pieces?|coins?)?(?:[pgesc]p)?"
    "|(coin|credit|money|cash)s?"
)


def currency(title: str) -> str:
    """The same word for `gp`, `Gold` and `Gold pieces (gp)`, and nothing for `Gold ring`."""
    found = _MONEY.fullmatch(letters(title))
    return _SHORT.get(found[1], found[1] or found[2]) if found else ""


def meter_for(holder: Subject, title: str) -> str:
    """The holder's own name for that money, if they have one."""
    names = (meter.name for meter in holder.meters.values())
    return next((name for name in names if currency(name) == currency(title)), title)
