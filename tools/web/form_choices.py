"""What a form's fields offer, and keeping each choice on the same thing while names change.

A form goes out with the id behind each name that it offers, and comes back with them.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from ...domain.common.turns import SetInitiative
from ...domain.core.errors import LedgerError
from ...domain.core.field_text import split
from ...domain.core.field_types import ListOf, Named, OneOrMore, Scope, SubjectField
from ...domain.core.names import matches, slug
from ...domain.core.verbs import Field, Verb, game_of
from ...domain.notation.usages import Usage, usage_of
from ...domain.registry import Registry
from .dry_runs import DryRuns

Values = dict[str, str]  # by field key
Ids = dict[str, str]  # by name
GONE = " (not available)"


class DrawnField(Struct, frozen=True):
    """A field as it was last drawn."""

    value: str
    ids: Ids


def form_fields(form: Usage) -> Iterator[tuple[Field, bool]]:
    """Each field that a browser can fill, and whether it must be given."""
    fields = [(slot.field, not slot.optional) for slot in form.slots if slot.field]
    fields += [(field, field.required) for field in form.options.values()]
    for field, required in fields:
        of_a_file = field.name in ("file", "encoding", "file_text", "drop", "format")
        if not (of_a_file or field.key == "waive"):
            # Where one is usual, a form offers a list to choose that one from.
            one = field.type.member if isinstance(field.type, OneOrMore) else field.type
            yield field._replace(type=one), required


def _is_who(field: Field) -> bool:
    kind = getattr(field.type, "member", field.type)
    return isinstance(kind, SubjectField) and "character" in kind.kinds


def actor_of(form: Usage) -> Field | None:
    fields = (field for field, _ in form_fields(form) if field.key not in form.options)
    return next(filter(_is_who, fields), None)


@lru_cache(maxsize=1024)
def _fits(verb: type[Verb], sheet: str, games: Registry) -> bool:
    """Whether the verb is the one that its words mean for a character with that game's sheet."""
    form, game = usage_of(verb), game_of(verb)
    if issubclass(form.verb, SetInitiative):  # an order holds characters of every game
        return True
    own = (usage_of(it).name for it in games.commands if game_of(it) == sheet)
    return game == sheet or (game == "core" and form.name not in own)


def choices_of(form: Usage, field: Field, scope: Scope, dry_runs: DryRuns) -> list[str]:
    choices = field.type.choices(scope)
    if field != actor_of(form):
        return choices
    state, access = dry_runs.state, dry_runs.access

    def allowed(name: str) -> bool:
        if (subject := state.subjects.named(name)) is None:  # it stands for the GM
            return not access.players
        may = getattr(form.verb, "about_anyone", False) or access.plays(subject)
        return may and _fits(form.verb, subject.game, dry_runs.games)

    return list(filter(allowed, choices))


def choose(field: Field, value: str, scope: Scope) -> None:
    """Note a field's value, on which the choices of later fields can depend."""
    try:
        scope.values[field.name] = field.type.parse(value, scope)
    except LedgerError:
        scope.values.pop(field.name, None)


def _with_ids(form: Usage, values: Values, dry_runs: DryRuns) -> Iterator[tuple[Field, Ids]]:
    """Each field with the ids of its choices. A change to `values` counts for the later fields."""
    scope = dry_runs.reader.scope()
    for field, _ in form_fields(form):
        kind, ids = getattr(field.type, "member", field.type), {}
        for name in choices_of(form, field, scope, dry_runs):
            with suppress(LedgerError):  # a name that two things share
                stored = kind.parse(name, scope)
                # Where any text may be typed, a suggestion is only text.
                if isinstance(kind, Named) or not isinstance(stored, str | bool):
                    ids[name] = str(stored)
        yield field, ids
        choose(field, values.get(field.key, ""), scope)


class CurrentValues(NamedTuple):
    values: Values  # with today's names
    gone: dict[str, Ids]  # by field key: what was chosen, and is no longer offered

    @property
    def problem(self) -> str:
        names = (name.removesuffix(GONE) for ids in self.gone.values() for name in ids)
        name = next(names, "")
        return f"{name} is not available now. Choose again." if name else ""


def follow(
    form: Usage, values: Values, drawn: dict[str, DrawnField], dry_runs: DryRuns, *, redrawing: bool
) -> CurrentValues:
    """The values of a form that was drawn earlier, as they must be written now."""
    found, edited = CurrentValues(dict(values), {}), False
    for field, ids in _with_ids(form, found.values, dry_runs):
        value, before = values.get(field.key, ""), drawn.get(field.key)
        known = before.ids if before else {}
        if edited and not set(known.values()) & set(ids.values()):
            # These were the choices for another owner, such as their items.
            if redrawing or value in ids:
                continue
        elif not before and not redrawing:
            continue
        edited |= before is not None and value != before.value
        many = isinstance(field.type, ListOf)
        words = split(value) if many else [value]
        renamed = [_follow_word(word, field, known, ids, found.gone) for word in words]
        if renamed != words:
            found.values[field.key] = (
                ",".join(word.replace(",", "") for word in renamed) if many else renamed[0]
            )
    return found


def _follow_word(word: str, field: Field, known: Ids, ids: Ids, gone: dict[str, Ids]) -> str:
    names = _meant(word, field, known)
    if len(names) == 1:
        name, wanted = names[0], known[names[0]]
        if ids.get(name) == wanted and _meant(word, field, ids) == names:
            return word
        if now := next((each for each in ids if ids[each] == wanted), ""):
            return now
    elif not word or not isinstance(field.type, Named):
        return word
    elif offered := _meant(word, field, ids):
        return offered[0]
    else:
        name, wanted = word, ""
    label = name.removesuffix(GONE) + GONE
    gone.setdefault(field.key, {})[label] = wanted
    return label


def _meant(word: str, field: Field, ids: Ids) -> list[str]:
    """The names that a word stands for. Only in a typed list is the start of one enough."""
    if word in ids:
        return [word]
    found = matches(word, {name: name for name in ids})
    return [it for it in found if isinstance(field.type, ListOf) or slug(it) == slug(word)]


def as_drawn(form: Usage, followed: CurrentValues, dry_runs: DryRuns) -> dict[str, DrawnField]:
    """What a form must come back with. What is gone stays in it, since a redo may restore it."""
    found = {}
    for field, ids in _with_ids(form, followed.values, dry_runs):
        if ids := ids | followed.gone.get(field.key, {}):
            found[field.key] = DrawnField(followed.values.get(field.key, ""), ids)
    return found
