"""The boxes of a paper sheet, for `character add` and `set`, in the game's own layout."""

import re
from typing import NamedTuple

from ...domain.common.characters import AddCharacter, SetFields
from ...domain.core.errors import LedgerError, Refusal
from ...domain.core.names import slug
from ...domain.core.state import State
from ...domain.core.subjects import Character
from ...domain.notation.tokens import Phrase, Word, quote, tokenize, untokenize
from ...projections.sheets import sheet
from ...projections.values import all_values, shown, value_at
from .dry_runs import DryRuns

FIELD = "field:"  # sets a sheet's words apart from a form's own
_OPEN_SECTIONS = 3
_MOST_ROUNDS = 3  # one typed number can add to another, as an armor's soak does to its wearer's
_PLAIN_NUMBER = re.compile("[0-9]{1,9}")  # with a sign, a weapon's damage means something else


class Box(NamedTuple):
    key: str
    label: str
    now: str


def _subject(values: dict[str, str], dry_runs: DryRuns) -> tuple[State, Character | None]:
    """The character who is being set, or else a blank one."""
    if "who" in values:
        cast = dry_runs.state.subjects.values()
        return dry_runs.state, next((it for it in cast if it.name == values["who"]), None)
    rules = f" rules={quote(values['rules'])}" if values.get("rules") else ""
    try:
        state = dry_runs.outcome(f'character add "A blank sheet"{rules}')
    except LedgerError:
        return dry_runs.state, None
    return state, state.active()[-1]


def sheet_fields(values: dict[str, str], dry_runs: DryRuns) -> list[tuple[str, list[Box]]]:
    """The first sections of the sheet, and last, with no name, all the other fields."""
    state, character = _subject(values, dry_runs)
    if not character or not character.game:
        return [("", [])]
    ruleset, prefix = dry_runs.games[character.game], slug(character.name) + "."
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


def as_stored(line: str, dry_runs: DryRuns) -> tuple[str, list[str]]:
    """The line that makes a sheet show the numbers typed in `line`, and a note on each difference.

    Some numbers are stored without what the sheet adds to them, as soak is without armor. The
    notation takes the stored number, but a form's boxes stand for the sheet.
    """
    phrase = tokenize(line)
    typed = {
        it.key: int(it.text) for it in phrase.words if it.key and _PLAIN_NUMBER.fullmatch(it.text)
    }
    stored, found = typed, _numbers_shown(phrase, typed, dry_runs) if typed else {}
    if found.items() <= typed.items():
        return line, []
    first, meant = found, {key: typed[key] for key in found}
    for _ in range(_MOST_ROUNDS):
        stored = {key: max(0, stored[key] + meant[key] - found[key]) for key in meant}
        words = (it._replace(text=str(stored.get(it.key, it.text))) for it in phrase.words)
        phrase = Phrase(tuple(words), phrase.story)
        found = first | _numbers_shown(phrase, meant, dry_runs)
        if found == meant:
            return untokenize(phrase), [
                f"The sheet adds {number - stored[key]} to {key}, so {stored[key]} is stored and "
                f"{number} is shown."
                for key, number in meant.items()
                if number != stored[key]
            ]
    key = next(key for key in meant if found[key] != meant[key])
    why = (
        f"The sheet adds {found[key]} to it, so that is the least."
        if not stored[key] and found[key] > meant[key]
        else f"The rules would turn it into {first[key]}."
    )
    raise Refusal("core.out-of-range", f"{key} cannot be {meant[key]}. {why}")


def _numbers_shown(phrase: Phrase, typed: dict[str, int], dry_runs: DryRuns) -> dict[str, int]:
    """What the sheet would show for those keys, if the phrase writes on a sheet and can be done."""
    waiver = Word("trial", key="waive")  # the GM may yet waive what the rules refuse
    line = untokenize(Phrase((*phrase.words, waiver), phrase.story))
    try:
        command = dry_runs.command(line)
        if not isinstance(command, AddCharacter | SetFields):
            return {}
        state = dry_runs.outcome(line)
        who = command.who if isinstance(command, SetFields) else state.subjects.active[-1]
        found = {key: value_at(state, f"{slug(state.subjects[who].name)}.{key}") for key in typed}
    except LedgerError:
        return {}
    return {key: value for key, value in found.items() if type(value) is int}
