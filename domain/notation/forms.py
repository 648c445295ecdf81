"""Choosing which form of a verb a line means."""

import re
from collections.abc import Sequence

from ..core.errors import BadInput, Refusal
from ..core.field_types import OneOrMore, Scope, SubjectField
from ..core.names import listed, suggestion, unknown
from ..core.ruleset import ruleset_of
from ..core.verbs import game_of
from .tokens import Phrase, Word
from .usage_errors import unfinished
from .usages import Usage


def keyed(words: Sequence[Word], forms: Sequence[Usage]) -> list[Word]:
    """The words with `--key value` as `key=value`, and `--switch` as `switch=yes`."""
    result: list[Word] = []
    left = iter(words)
    for word in left:
        flag = "--output" if word.bare == "-o" else word.bare
        if not flag.startswith("--"):
            result.append(word)
        elif any(flag[2:] in form.switches for form in forms):
            result.append(Word("yes", key=flag[2:]))
        elif (value := next(left, None)) is not None:
            text = f"{value.key}={value.text}" if value.key else value.text
            result.append(Word(text, key=flag[2:]))
        elif any(flag[2:] in form.options for form in forms):
            raise BadInput(f"{word.text} needs a value after it.")
        else:
            raise unknown(flag[2:], forms[0].options, "option")
    return result


def by_keyword(family: Sequence[Usage], words: Sequence[Word]) -> Usage | None:
    """The form whose keyword comes first. All words after that belong to its inner part."""
    for index, word in enumerate(words):
        for form in family:
            if form.keyword and form.keyword == word.bare and index >= len(form.slots):
                return form
    return None


def without_keyword(family: Sequence[Usage], phrase: Phrase) -> Usage:
    plain = (it for it in family if not it.inner and (phrase.story or not it.verb.needs_story))
    for form in plain:
        if sum(not word.key for word in keyed(phrase.words, [form])) <= len(form.slots):
            return form
    first = family[0]
    raise unfinished(family, f'{first.name} needs "{first.keyword}" before its command.')


def slots_fitted(form: Usage, words: Sequence[Word]) -> int:
    """How many of the form's slots come before the first literal that the words lack."""
    for index, slot in enumerate(form.slots[1:], 1):  # the first word chose the family
        if not slot.field and (index >= len(words) or words[index].bare != slot.word):
            return index
    return len(form.slots)


def recognized(forms: list[Usage], words: Sequence[Word]) -> list[Usage]:
    for form in forms:
        pattern = form.verb.recognized_by
        if pattern and any(re.search(pattern, word.text) for word in words[1:]):
            return [form]
    return [form for form in forms if not form.verb.recognized_by] or forms


def no_form(family: Sequence[Usage], words: Sequence[Word]) -> BadInput:
    index = max(slots_fitted(form, words) for form in family)
    near = [form for form in family if slots_fitted(form, words) == index]
    if index >= len(words):
        return unfinished(near)
    hint = suggestion(words[index].text, (form.slots[index].word for form in near))
    return unfinished(near, f'"{words[index].text[:80]}" does not go with {words[0].bare}.{hint}')


def unless_a_name(
    forms: list[Usage], family: Sequence[Usage], words: Sequence[Word], scope: Scope
) -> list[Usage]:
    """A literal with nothing after it yields to a name: `initiative add` may mean Addison."""
    count = sum(not word.key for word in words)
    # So does one that could stand alone, as in `initiative roll`, unless it has an option.
    takes = len(forms[0].slots) if count == len(words) else forms[0].required
    if count != 2 or takes <= count or not scope.state.subjects.matching(words[1].text):
        return forms
    named = [form for form in family if len(form.slots) == count and form.slots[1].field]
    return named or forms


def for_sheet(forms: Sequence[Usage], words: Sequence[Word], scope: Scope) -> Usage:
    """Which game's verb is meant: that of the first character's sheet, or else core's."""
    state, by_game = scope.state, {game_of(form.verb): form for form in forms}
    enabled = [game for game in state.rules if game in by_game]
    first = next((by_game[game] for game in enabled if game in state.game_files), forms[0])
    positional = [word for word in words if not word.key]
    for slot, word in zip(first.slots, positional, strict=False):
        kind = slot.field.type if slot.field else None
        if isinstance(kind, OneOrMore) and game_of(first.verb) in state.game_files:
            who = kind.parse(word.text, scope)
            who = who[0] if isinstance(who, tuple) else who
        elif isinstance(kind, SubjectField):
            who = kind.parse(word.text, scope)
        else:
            continue
        if who is None:
            break
        character = state.subject(who)
        fitting = (it for it in enabled if ruleset_of(state, it).sheet_game in ("", character.game))
        for game in (character.game, *fitting, "core"):
            if game in by_game:
                return by_game[game]
        sheet = state.a_sheet_of(character.game) if character.game else "no game's sheet"
        raise Refusal(
            "core.other-sheet",
            f"{character.name} has {sheet}, and {forms[0].name} belongs to "
            f"{listed(map(state.game_title, by_game))}. Meters and items work for anyone.",
        )
    return by_game[enabled[0]] if enabled else forms[0]
