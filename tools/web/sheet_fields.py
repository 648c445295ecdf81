"""The boxes of a paper sheet, for `character add` and `set`, in the game's own layout."""

from typing import NamedTuple

from ...domain.core.errors import LedgerError
from ...domain.core.names import slug
from ...domain.core.state import Character, State
from ...domain.games import RULESETS
from ...ledger.notation.words import quote
from ...projections.sheets import sheet
from ...projections.values import all_values, shown
from .offers import Trials

FIELD = "field:"  # sets a sheet's words apart from a form's own
_OPEN_SECTIONS = 3


class Box(NamedTuple):
    key: str
    label: str
    now: str


def _subject(values: dict[str, str], trials: Trials) -> tuple[State, Character | None]:
    """The character who is being set, or else a blank one."""
    if "who" in values:
        cast = trials.state.characters.values()
        return trials.state, next((it for it in cast if it.name == values["who"]), None)
    rules = f" rules={quote(values['rules'])}" if values.get("rules") else ""
    try:
        state = trials.outcome(f'character add "A blank sheet"{rules}')
    except LedgerError:
        return trials.state, None
    return state, state.characters[max(state.characters)]


def sheet_fields(values: dict[str, str], trials: Trials) -> list[tuple[str, list[Box]]]:
    """The first sections of the sheet, and last, with no name, all the other fields."""
    state, character = _subject(values, trials)
    if not character or not character.game:
        return [("", [])]
    ruleset, prefix = RULESETS[character.game], slug(character.name) + "."
    left = dict.fromkeys(ruleset.field_names(ruleset.game.rules(state)))
    now = all_values(state)

    def box(key: str, label: str) -> Box:
        # A blank sheet's maximum follows what is typed beside it, so it has none to show.
        value = now.get(prefix + key) if "who" in values or not key.endswith(".max") else None
        return Box(FIELD + key, label, "" if value in (None, []) else shown(value))

    sections: dict[str, list[Box]] = {}
    for line in sheet(state, character.id).lines:
        key = line.path.removeprefix(prefix)
        if line.section in sections or len(sections) < _OPEN_SECTIONS:
            for each, label in ((key, line.label), (f"{key}.max", f"{line.label} max")):
                if each in left:
                    del left[each]
                    sections.setdefault(line.section, []).append(box(each, label))
    return [*sections.items(), ("", [box(key, key) for key in left])]
