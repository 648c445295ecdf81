"""A message that ends in a line to type, turned into a message and a button for those who tap."""

import re

from ...domain.core.commands import Command
from ...domain.core.dice import NeedsDice
from ...domain.core.errors import BadInput, LedgerError, Refusal
from ...domain.core.values import Shortcut
from ...domain.core.verbs import game_of
from ...domain.notation.tokens import tokenize
from ...domain.notation.usages import Usage
from ...ledger.writes.dispatch import ledger_grammar
from .dry_runs import DryRuns
from .form_lines import form_id, title_of, verbs_with_forms

# "The turn is over. To move on: turn next", or "Rook is due a critical injury: crit rook".
_ADVICE = re.compile(r"(.*?)(?:(?:^|(?<=\.) )To ([^:.]+))?: ([a-z][^:]*?)\.?( The setting is \S+)?")
_OPTION = re.compile(r" \([a-z-]+=[a-z]+\)")  # how to type what the sentence has just named
_NOTATION = re.compile(r" ([a-z-]+=|--)")  # a sentence with this is only for those who type
_LONGEST = 1000
_BLANK = re.compile(r"[-+]?[A-Z][A-Z,.]*")  # a word that stands for what is still to be chosen


def advised(message: str, dry_runs: DryRuns) -> tuple[str, Shortcut | None]:
    """The message without its line, and a button for that if the visitor may use one."""
    text, button = _split(_OPTION.sub("", message), dry_runs)
    first, *rest = re.split(r"(?<=[.?]) ", text)
    return " ".join([first, *(it for it in rest if not _NOTATION.search(it))]), button


def _split(message: str, dry_runs: DryRuns) -> tuple[str, Shortcut | None]:
    found = _ADVICE.fullmatch(message) if len(message) < _LONGEST else None
    if not found:
        return message, None
    facts, aim, line, setting = found.groups("")
    try:
        phrase = tokenize(line)
        forms = ledger_grammar(dry_runs.games).forms(phrase, dry_runs.state)
    except LedgerError:
        return message, None
    named = dry_runs.state.subjects.named(phrase.words[1].text) if phrase.words[1:] else None
    games = (named.game,) if named and named.game else dry_runs.state.rules
    form = min(forms, key=lambda it: game_of(it.verb) not in games)
    if not (aim or named or any(map(_BLANK.fullmatch, line.split()))):
        return message, None  # it only begins with a verb's word
    label = aim[:1].upper() + aim[1:] or title_of(form)
    return facts + ("" if aim else ".") + setting, _button(label, line, form, dry_runs)


def without_advice(message: str, dry_runs: DryRuns) -> str:
    return advised(message, dry_runs)[0]


def _button(label: str, line: str, form: Usage, dry_runs: DryRuns) -> Shortcut | None:
    """One tap if the line is whole and rolls nothing, or else its form as far as it is filled."""
    verb, phrase = form.verb, tokenize(line)
    has_form = issubclass(verb, Command) and form_id(verb) in verbs_with_forms(dry_runs.games)
    if not (has_form and dry_runs.access.may(verb)):
        return None
    words = [it for it in phrase.words if not _BLANK.fullmatch(it.text)]
    if len(words) == len(phrase.words):
        try:
            dry_runs.outcome(line)
            return Shortcut(label, line)
        except (NeedsDice, BadInput):
            pass  # its form takes what is missing
        except Refusal:
            return None
    placed = zip(form.slots, (it for it in phrase.words if not it.key), strict=False)
    values = {slot.field.key: it.text for slot, it in placed if slot.field and it in words}
    values |= {it.key: it.text for it in words if it.key in form.options}
    if who := dry_runs.state.subjects.named(values.get("who", "")):
        if not dry_runs.access.plays(who):
            return None
        values["who"] = who.name
    return Shortcut(label, "", form=form_id(verb), values=tuple(values.items()))
