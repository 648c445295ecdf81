"""Item qualities, and the defence that gear gives. Any quality is kept, and a few are applied."""

import re
from typing import Literal

from ...core.errors import BadInput
from ...core.field_text import new_name
from ...core.names import slug
from ...core.subjects import Character
from .state import Gear, Sheet, in_use

RATED = ("pierce", "breach", "accurate", "inaccurate", "vicious", "defensive", "deflection")
APPLIED = (*RATED, "stun-damage")
_BREACH = 10  # soak for each point of it
_VICIOUS = 10
_RANKED = r"(.*[^\s:])[\s:]+([0-9]{1,3})|(.*\S)\s*\(([0-9]{1,3})\)"
_RUN_TOGETHER = r"([A-Za-z]+)([0-9]{1,3})"


def split_rank(text: str) -> tuple[str, int | None]:
    """A quality's or a talent's name, and the number at its end if there is one."""
    if found := re.fullmatch(_RANKED, text):
        return found[1] or found[3], int(found[2] or found[4])
    return text, None


def read_quality(text: str) -> str:
    """A quality as it is stored: `pierce2` is `Pierce 2`."""
    name, rank = split_rank(new_name(text))
    if (joined := re.fullmatch(_RUN_TOGETHER, name)) and slug(joined[1]) in (*RATED, "clangy"):
        name, rank = joined[1], int(joined[2])
    name = name.title() if name.islower() else name
    if rank is None and slug(name) in (*RATED, "clangy"):
        raise BadInput(f'{name} needs its rating, as in "{name} 1".')
    return name if rank is None else f"{name} {rank}"


def key_of(quality: str) -> str:
    return slug(split_rank(quality)[0])


def rating(gear: Gear, key: str) -> int:
    """0 without the quality, and 1 for one that has no number."""
    ranks = (split_rank(each)[1] for each in gear.qualities if key_of(each) == key)
    return sum(1 if rank is None else rank for rank in ranks)


def soak_ignored(gear: Gear) -> int:
    return rating(gear, "pierce") + _BREACH * rating(gear, "breach")


def critical_bonus(gear: Gear) -> int:
    return _VICIOUS * rating(gear, "vicious")


def not_applied(gear: Gear) -> tuple[str, ...]:
    return tuple(each for each in gear.qualities if key_of(each) not in APPLIED)


Reach = Literal["melee", "ranged"]


def defence_from(gear: Gear, against: Reach) -> int:
    return gear.defence + rating(gear, "defensive" if against == "melee" else "deflection")


def total_defence(character: Character, against: Reach) -> int:
    """With all that is equipped, and before the limit on its setback dice."""
    sheet: Sheet = character.sheet
    own = sheet.defence_melee if against == "melee" else sheet.defence_ranged
    return own + sum(defence_from(gear, against) for gear in in_use(character).values())
