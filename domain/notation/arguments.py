"""Changing some of a recorded command's arguments, by the keys that its declaration gives them."""

from contextlib import suppress
from copy import copy
from typing import Any

from msgspec.structs import replace

from ..core.commands import Command
from ..core.errors import BadInput, Refusal
from ..core.field_types import OtherFields, Scope
from ..core.names import listed, suggestion
from ..core.verbs import Field
from .forms import for_sheet, keyed
from .grammar import Faces, Grammar, read_faces
from .tokens import Phrase, tokenize
from .usages import Usage, usage_of


def with_arguments(
    grammar: Grammar, old: Command, changes: Phrase, scope: Scope
) -> tuple[Command, Faces]:
    """The command with these `KEY=VALUE` words, and this story if there is one.

    An empty value takes an argument away. What is not named is not read again, so it stays exactly
    as it was, unless it names something of an owner who has now changed.
    """
    form, before, scope = usage_of(type(old)), scope_of(old, scope), copy(scope)
    texts = _texts(form, changes)
    faces = read_faces(texts.pop("dice", ""))
    others = before.values[form.remainder.name] if form.remainder else {}
    story = changes.story or (old.story if "story" in others else texts.pop("story", old.story))
    if old.needs_story and not story:
        raise BadInput(f"{form.name} needs its text, after --.")
    scope.values = values = dict(before.values, story=story)
    stale = {name for key, names in old.read_into.items() if texts.get(key) for name in names}
    for field in filter(None, [*form.arguments.values(), form.remainder]):
        if field.name in stale:
            values[field.name] = field.default
    for key, field in form.arguments.items():
        if key in texts:
            values[field.name] = _read(form, field, texts.pop(key), scope)
        elif values[field.name] != field.default:
            values[field.name] = _for_owner(field, before, scope)
    if form.remainder:
        values[form.remainder.name] = _other_fields(form.remainder, texts, before, scope)
    elif texts:
        raise _no_such_key(form, next(iter(texts)))
    return _for_its_sheet(grammar, old, replace(old, **values), scope), faces


def scope_of(command: Command, scope: Scope) -> Scope:
    """A scope in which all of a command's fields have been read."""
    scope = copy(scope)
    scope.values = {name: getattr(command, name) for name in command.__struct_fields__}
    return scope


def _texts(form: Usage, changes: Phrase) -> dict[str, str]:
    texts: dict[str, str] = {}
    for word in keyed(changes.words, [form]):
        if not word.key and word.bare not in form.switches:
            raise BadInput(f'"{word.text[:80]}" needs its key, as in KEY=VALUE. {_keys(form)}')
        if (key := word.key or word.bare) in texts or (key == "story" and changes.story):
            raise BadInput(f"{key} is given twice.")
        texts[key] = word.text if word.key else "yes"
    return texts


def _keys(form: Usage) -> str:
    keys = [*form.arguments, "story", *(["any FIELD"] if form.remainder else [])]
    return f"The keys of {form.name} are {listed(keys)}."


def _no_such_key(form: Usage, key: str) -> BadInput:
    hint = suggestion(key, form.arguments)
    return BadInput(f'{form.name} has no "{key[:80]}".{hint} {_keys(form)}')


def _read(form: Usage, field: Field, text: str, scope: Scope) -> Any:
    if text.strip():
        try:
            return field.type.parse(text, scope)
        except BadInput as error:
            raise BadInput(f"{field.key}=: {error}") from None
    if field.required or any(slot.field == field and not slot.optional for slot in form.slots):
        raise BadInput(f"{form.name} needs its {field.key}, so that cannot be empty.")
    return field.default


def _for_owner(field: Field, before: Scope, scope: Scope) -> Any:
    """A field's old value or, if that is another owner's Sabre, the new owner's."""
    value = before.values[field.name]
    text = field.type.format(value, before)
    return value if field.type.format(value, scope) == text else _reread(field, text, scope)


def _reread(field: Field, text: str, scope: Scope) -> Any:
    try:
        return field.type.parse(text, scope)
    except BadInput as error:
        raise BadInput(f"{error} Give {field.key}= too.") from None


def _other_fields(field: Field, texts: dict[str, str], before: Scope, scope: Scope) -> Any:
    kind = field.type
    assert isinstance(kind, OtherFields)
    fields = {
        _key_for_owner(kind, key, before, scope): it for key, it in scope.values[field.name].items()
    }
    new = {kind.parse_key(key, scope): kind.parse(text, scope) for key, text in texts.items()}
    # `wounds=1`, `wounds+=1` and `wounds-=1` are one field's three spellings.
    stems = set(map(_stem, new))
    kept = {key: text for key, text in fields.items() if key in new or _stem(key) not in stems}
    return {key: text for key, text in (kept | new).items() if text or key not in new}


def _stem(key: str) -> str:
    return key.removesuffix("+=").removesuffix("-=")


def _key_for_owner(kind: OtherFields, key: str, before: Scope, scope: Scope) -> str:
    with suppress(Refusal):
        kind.format_key(key, scope)
        return key
    return kind.parse_key(kind.format_key(_stem(key), before), scope) + key[len(_stem(key)) :]


def _for_its_sheet(grammar: Grammar, old: Command, new: Command, scope: Scope) -> Command:
    """With another character, the same words may be another game's verb."""
    form = usage_of(type(old))
    names = [slot.field.name for slot in form.slots if slot.field]
    if all(getattr(old, name) == getattr(new, name) for name in names):
        return new
    phrase = tokenize(grammar.format(new, scope))
    forms = grammar.forms(phrase, scope.state)
    if len(forms) == 1 or for_sheet(forms, phrase.words, scope) is form:
        return new
    verb = grammar.parse(phrase, scope).verb
    assert isinstance(verb, Command)
    return verb
