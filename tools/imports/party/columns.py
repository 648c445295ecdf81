"""What a party sheet's headings and cells stand for."""

import re
from collections.abc import Iterable
from decimal import Decimal
from unicodedata import normalize

from ....domain.common.characters import NO_GAME
from ....domain.core.errors import BadInput
from ....domain.core.field_text import yes_no
from ....domain.core.names import fold, slug
from ....domain.core.ruleset import ruleset_of
from ....domain.core.state import State
from ....domain.registry import Registry
from ..context import letters

# The columns that mean the same in every game, by the letters of their headings.
_OWN = {
    **dict.fromkeys(("name", "character", "charactername", "pc", "pcname"), "name"),
    **dict.fromkeys(("player", "playername", "playedby"), "player"),
    **dict.fromkeys(("rules", "game"), "rules"),
    **dict.fromkeys(("notes", "note"), "notes"),
    **dict.fromkeys(("secret", "hidden"), "secret"),
    "npc": "npc",
}
PAIR = re.compile(r"(-?[0-9]+) */ *([0-9]+)")
_WHOLE = re.compile(r"[+-]?[0-9]{1,9}")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(,[0-9]{3}){1,2}")
_PERSON = (
    "(party|crew|team)?member|(player)?char(acter)?|n?pc|hero|adventurer|investigator|agent|full"
)
_NAMES = re.compile(f"(nameof(the)?)?(?!(npc|full)$)({_PERSON})(e?s)?(names?)?|names")
_COUNTS = re.compile(r"\b(coins?|gold|silver|copper|[gsc]p|credits|money|cash|e?xp|experience)\b")
_TICKS = {"x": "yes", "y": "yes", "✓": "yes", "✔": "yes", "1": "yes", "n": "no", "0": "no"}
# What sheets of other games call their numbers. These only tell what kind of sheet it is.
_COMMON = (
    *("hp", "hitpoints", "ac", "armorclass", "xp", "level", "class", "career", "species", "race"),
    *("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"),
    *("str", "dex", "con", "int", "wis", "cha", "stress", "coin", "gold", "credits"),
)


def own_column(heading: str) -> str:
    return _OWN.get(letters(heading), "")


def heads_names(heading: str) -> bool:
    """Whether it is a heading such as `Party Member Name`, `Hero` or `Character (Class)`."""
    word = letters(heading.partition("(")[0])
    return word == "name" or bool(_NAMES.fullmatch(word))


def ticked(heading: str, cell: str) -> bool:
    text = plain_number(cell)
    try:
        return yes_no(_TICKS.get(fold(text), text))
    except BadInput as error:
        raise BadInput(f"{heading}: {error}") from None


def known_fields(games: Registry) -> dict[str, str]:
    """What a character has in any game."""
    fields = {word: word for word in _COMMON}
    for game in games:
        fields |= fields_of(game, games.empty_state())
    return fields


def fields_of(game: str, state: State) -> dict[str, str]:
    if game == NO_GAME:
        return {}
    ruleset = ruleset_of(state, game)
    return {
        letters(field): field for field in ruleset.field_names(ruleset.game.rules_or_default(state))
    }


def field_for(heading: str, fields: dict[str, str]) -> str:
    """The field that a heading names, as in `Life Lines`, `Max Vigor` or `Wound Threshold`."""
    word, end = _split_limit(heading)
    british = fold(word).replace("defense", "defence")
    turned = "".join(reversed(british.split()))  # `Melee Defence` is `defence.melee`
    spellings = (word, word + "s", fold(word).removeprefix("knowledge"), british, turned)
    found = (fields.get(letters(each + end)) for each in spellings)
    return fields.get(letters(heading)) or next(filter(None, found), "")


def path_for(heading: str, *, has_game: bool) -> str:
    """A heading such as `favor.Ash`, which only the sheet can judge."""
    path = ".".join(map(slug, heading.split(".")))
    well_formed = re.fullmatch(r"[a-z][a-z-]{2,}(\.[\w'-]+)+", path) and ". " not in heading
    return path if well_formed and (has_game or path.startswith("meter.")) else ""


def meter_for(heading: str, column: Iterable[str]) -> str:
    """The meter for a column that holds only whole numbers."""
    if not all(_WHOLE.fullmatch(plain_number(cell)) or PAIR.fullmatch(cell) for cell in column):
        return ""
    word, end = _split_limit(heading)
    return "meter." + "-".join(re.findall(r"[^\W_]+", fold(word))) + end


def _split_limit(heading: str) -> tuple[str, str]:
    """`Max HP` as `HP` and `.max`."""
    words = re.findall(r"[^\W_]+", heading)
    for word in words if len(words) > 1 else ():
        if found := re.fullmatch("(max|min)(?:imum)?|(threshold)|current", fold(word)):
            words.remove(word)
            return " ".join(words), f".{found[1] or 'max'}" if found.lastindex else ""
    return heading, ""


def plain_number(text: str) -> str:
    """A number without a spreadsheet's formatting: `3.00`, `0,5`, `1 200`. Other text stays."""
    number = re.sub(r"(?<=[0-9])[\s'’](?=[0-9]{3})", "", normalize("NFKC", text))
    number = number.replace("\N{MINUS SIGN}", "-").replace(",", ".")
    # Three digits after a point or a comma could be thousands, so the field refuses them.
    if re.fullmatch(r"[+-]?[0-9]{1,12}(\.[0-9]{1,2}|(\.[0-9]+)?[eE][+-]?[0-9]{1,2})?", number):
        return f"{Decimal(number).normalize():f}"
    return text


def without_thousands(heading: str, column: list[str]) -> dict[str, str]:
    """Each cell such as `1,200` in plain digits, if all the other cells are whole numbers.

    Without such a neighbour, or a heading such as `Gold`, the column may as well be of decimals.
    """
    grouped = {cell: cell.replace(",", "") for cell in column if _THOUSANDS.fullmatch(cell)}
    others = [plain_number(cell) for cell in column if cell not in grouped]
    return (
        grouped
        if (others or _COUNTS.search(fold(heading))) and all(map(_WHOLE.fullmatch, others))
        else {}
    )
