"""Reading words as a verb, and writing a verb as words."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from ..core.commands import Command
from ..core.errors import BadInput
from ..core.field_text import integer, split
from ..core.field_types import ListOf, OtherFields, Scope
from ..core.names import UnknownName, fold, listed, suggestion, unknown
from ..core.ruleset import Games
from ..core.state import State
from ..core.verbs import Field, Verb, game_of
from .forms import (
    by_keyword,
    for_sheet,
    keyed,
    no_form,
    recognized,
    slots_fitted,
    unless_a_name,
    without_keyword,
)
from .tokens import Phrase, Word, quote
from .usage_errors import misuse, too_few, too_many, unfinished
from .usages import NestedChanges, Slot, Usage, usage_of

Faces = tuple[tuple[str, int], ...]  # pairs of die and face


class Parsed(NamedTuple):
    verb: Verb
    faces: Faces = ()  # from `dice=`, which any game command takes


class Grammar:
    def __init__(self, verbs: Iterable[type[Verb]], limit: str = "") -> None:
        self._limit = limit  # what sets these verbs apart, where they are not all of them
        self.verbs = list(verbs)
        self.by_word: dict[str, list[type[Verb]]] = {}
        self._moves = {verb.usage.split()[0] for verb in self.verbs if verb.from_file}
        for verb in self.verbs:
            self.by_word.setdefault(self.word_for(verb), []).append(verb)

    def word_for(self, verb: type[Verb]) -> str:
        """The word that a verb starts with here: see `Verb.newer`."""
        word = verb.usage.split()[0]
        return f"{game_of(verb)}.{word}" if verb.newer and word in self._moves else word

    def family(self, first: Word, state: State | None = None) -> list[Usage]:
        """The forms that start with a word. A file's move hides those of games that are off."""
        if first.bare not in self.by_word:
            typed = f"{first.key}={first.text}" if first.key else first.text
            hint = suggestion(typed, self.by_word) or " To list the verbs: campaign help"
            names = (usage_of(verb).name for verb in self.verbs)
            if longer := dict.fromkeys(it for it in names if first.bare in it.split()):
                hint = f" Did you mean {listed(longer, 'or')}?"
            if first.bare == "campaign":
                hint = " That word is needed only in a terminal."
            raise BadInput(f'There is no verb "{typed[:80]}"{self._limit}.{hint}')
        verbs = self.by_word[first.bare]
        if state and len(verbs) > 1 and any(game_of(verb) in state.game_files for verb in verbs):
            verbs = [verb for verb in verbs if game_of(verb) in state.rules] or verbs
        return [usage_of(verb) for verb in verbs]

    def forms(self, phrase: Phrase, state: State | None = None) -> list[Usage]:
        """The forms whose literal words fit best: one, or one for each game that has the verb."""
        if not phrase.words:
            raise BadInput("There is no command here. To list the verbs: campaign help")
        family = self.family(phrase.words[0], state)
        if len(family) == 1 and " " not in family[0].name:
            return family
        if any(form.keyword for form in family):
            return [by_keyword(family, phrase.words) or without_keyword(family, phrase)]
        words = [word for word in keyed(phrase.words, family) if not word.key]
        fitting = [form for form in family if slots_fitted(form, words) == len(form.slots)]
        if not fitting:
            raise no_form(family, words)
        most = max(form.name.count(" ") for form in fitting)
        return recognized([form for form in fitting if form.name.count(" ") == most], words)

    def parse(self, phrase: Phrase, scope: Scope) -> Parsed:
        forms = self.forms(phrase, scope.state)
        family = self.family(phrase.words[0], scope.state)
        forms = unless_a_name(forms, family, phrase.words, scope)
        form = forms[0] if len(forms) == 1 else for_sheet(forms, phrase.words, scope)
        scope.values = values = {}
        if form.inner:
            phrase, values[form.inner.name] = _split_inner(form, phrase)
        words = keyed(phrase.words, [form])
        positional, options = sort_words(form, words)
        if len(positional) < form.required and form.verb.newer_switches:
            positional, options = sort_words(form, [_as_name(form, word) for word in words])
        if len(positional) < form.required:
            # `cutscene mara` fits the custom cutscene, but may be the start of any.
            if others := [
                f for f in family if slots_fitted(f, positional) == len(positional) < len(f.slots)
            ]:
                raise unfinished([*others, form])
            raise too_few(form, positional)
        faces = read_faces(options.pop("dice", "")) if issubclass(form.verb, Command) else ()
        for index, (slot, taken) in enumerate(_place(form, positional)):
            if slot.field and taken:
                rivals = [each.slots[index] for each in family if len(each.slots) > index]
                values[slot.field.name] = _read_slot(slot, slot.field, taken, rivals, scope)
        _read_options(form, options, scope)
        _read_story(form, phrase.story, values)
        return Parsed(form.verb(**values), faces)

    def format(self, verb: Verb, scope: Scope, faces: Faces = ()) -> str:
        """The line that parses back to `verb` in the same scope."""
        verb = verb.typed(scope.state) if isinstance(verb, Command) else verb
        form = usage_of(type(verb))
        scope.values = {name: getattr(verb, name) for name in verb.__struct_fields__}
        words = [self.word_for(form.verb)]
        family = self.family(Word(words[0]))
        taken = form.switches | {s.word for f in family for s in f.slots[1:] if not s.field}
        for slot in form.slots[1:]:
            if not slot.field:
                words.append(slot.word)
            elif (
                value := scope.values[slot.field.name]
            ) != slot.field.default or not slot.optional:
                text = slot.field.type.format(value, scope)
                words.append(quote(text, always=fold(text) in taken))
        for key, field in form.options.items():
            if (value := scope.values[field.name]) != field.default:
                switch = key in form.switches and value
                words.append(key if switch else f"{key}={quote(field.type.format(value, scope))}")
        if form.remainder and isinstance(kind := form.remainder.type, OtherFields):
            fields = scope.values[form.remainder.name]
            words += [f"{kind.format_key(key, scope)}={quote(fields[key])}" for key in fields]
        if faces:
            words.append("dice=" + ",".join(f"{die}:{face}" for die, face in faces))
        if story := scope.values.get("story"):
            words += ["--", story]
        return " ".join(words)


@cache
def command_grammar(games: Games) -> Grammar:
    """The verbs that make an entry."""
    return Grammar(games.commands, " that makes an entry")


def _as_name(form: Usage, word: Word) -> Word:
    return word._replace(quoted=True) if word.bare in form.verb.newer_switches else word


def _split_inner(form: Usage, phrase: Phrase) -> tuple[Phrase, Phrase]:
    assert form.inner
    start = end = len(form.slots)
    if form.keyword:
        bare = [word.bare for word in phrase.words]
        if form.keyword not in bare[start:]:
            raise misuse(form, f'{form.name} needs "{form.keyword}" before its command.')
        end = bare.index(form.keyword, start)
        start = end + 1
    outer, inner = list(phrase.words[:end]), []
    # The outer verb's options are often typed last, after the inner command.
    left = iter(phrase.words[start:])
    for word in left:
        if word.key in form.options:
            outer.append(word)
        elif word.bare.startswith("--") and word.bare[2:] in form.options:
            outer += [word, *filter(None, [next(left, None)])]
        else:
            inner.append(word)
    if not inner:
        wanted = "KEY=VALUE words" if isinstance(form.inner.type, NestedChanges) else "a command"
        raise misuse(form, f"{form.name} needs {wanted}.")
    return Phrase(tuple(outer)), Phrase(tuple(inner), phrase.story)


def sort_words(form: Usage, words: Sequence[Word]) -> tuple[list[Word], dict[str, str]]:
    positional: list[Word] = []
    options: dict[str, str] = {}
    for word in words:
        literal = len(positional) < len(form.slots) and not form.slots[len(positional)].field
        switch = not literal and word.bare in form.switches
        if not (word.key or switch):
            positional.append(word)
        elif (key := word.key or word.bare) in options:
            raise BadInput(f"{key} is given twice.")
        else:
            options[key] = "yes" if switch else word.text
    return positional, options


def _place(form: Usage, words: list[Word]) -> list[tuple[Slot, list[Word]]]:
    """Share out the words: optional slots are filled from the left, with what is to spare."""
    spare = len(words) - form.required
    placed = []
    for slot in form.slots:
        takes_rest = slot is form.slots[-1] and slot.field and slot.field.type.takes_rest
        extra = spare if slot.many or takes_rest else min(spare, slot.optional)
        count, spare = extra + (not slot.optional), spare - extra
        placed.append((slot, words[:count]))
        words = words[count:]
    if words:
        raise too_many(form, placed, words)
    return placed


def _read_slot(
    slot: Slot, field: Field, taken: list[Word], rivals: list[Slot], scope: Scope
) -> Any:
    if slot.many and isinstance(field.type, ListOf):
        return tuple(field.type.member.parse(word.text, scope) for word in taken)
    try:
        return field.type.parse(" ".join(word.text for word in taken), scope)
    except UnknownName:
        # The word may be a slip for a sibling's literal: `cutscene mara haal`.
        literals = [rival.word for rival in rivals if not rival.field]
        if literals and not isinstance(field.type, ListOf):
            known = literals + field.type.choices(scope)
            raise unknown(taken[0].text, known, getattr(field.type, "noun", field.key)) from None
        raise


def _read_options(form: Usage, options: dict[str, str], scope: Scope) -> None:
    others = {key: text for key, text in options.items() if key not in form.options}
    if form.remainder:
        kind = form.remainder.type
        assert isinstance(kind, OtherFields)
        fields = {
            kind.parse_key(key, scope): kind.parse(text, scope) for key, text in others.items()
        }
        scope.values[form.remainder.name] = fields
    elif others:
        key = next(iter(others))
        raise misuse(
            form, f'{form.name} has no option "{key[:80]}".{suggestion(key, form.options)}'
        )
    if missing := [key for key, f in form.options.items() if f.required and key not in options]:
        raise misuse(form, f"{form.name} needs {listed(key + '=' for key in missing)}.")
    if options.get("waive", "a reason").strip() == "":
        raise BadInput('A waiver needs a reason: waive="the table agreed"')
    for key, field in form.options.items():
        if key in options:
            try:
                scope.values[field.name] = field.type.parse(options[key], scope)
            except BadInput as error:
                raise BadInput(f"{key}=: {error}") from None


def _read_story(form: Usage, story: str, values: dict[str, Any]) -> None:
    if story and "story" not in form.verb.__struct_fields__:
        raise misuse(form, f"{form.name} takes no story after --.")
    if story:
        values["story"] = story
    elif form.verb.needs_story:
        raise misuse(form, f"{form.name} needs its text, after --.")


def read_faces(text: str) -> Faces:
    pairs = [part.rpartition(":") for part in split(text)]
    if not all(die for die, _, _ in pairs):
        raise BadInput("dice= takes each die and its face, as in dice=d6:3,d6:4")
    return tuple((fold(die), integer(face)) for die, _, face in pairs)
