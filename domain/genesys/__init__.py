"""Genesys and its Star Wars kin, with house rules that can each be switched off."""

from . import (
    checks,
    criticals,
    destiny,
    encumbrance,
    falls,
    gear,
    harm,
    healing,
    pools,
    sheets,
    sooth,
    spells,
    turns,
)
from .ruleset import Genesys

# Importing a module declares its commands and events.
_DECLARED = (
    *(checks, criticals, destiny, encumbrance, falls, gear, harm),
    *(healing, pools, sheets, sooth, spells, turns),
)

RULESET = Genesys()
