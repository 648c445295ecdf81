"""Which verbs have a form, and the line that a filled form stands for."""

from functools import cache

from msgspec import Struct

from ...domain.common.characters import AddCharacter
from ...domain.common.house_rules import LoadRules
from ...domain.common.time import LoadCalendar
from ...domain.core.commands import Command
from ...domain.core.errors import BadInput
from ...domain.core.verbs import Verb, tag_of
from ...domain.notation.tokens import quote
from ...domain.notation.usages import Usage, usage_of
from ...domain.registry import Registry
from ...ledger.writes.amend_part import AmendStory, AmendWith
from ...ledger.writes.dispatch import HISTORY, ledger_grammar
from ...ledger.writes.merge import Merge
from .dry_runs import DryRuns
from .form_choices import (
    DrawnField,
    Values,
    follow,
)
from .form_words import label_of
from .sheet_fields import FIELD, as_stored

_READ_FILES = (LoadRules, LoadCalendar, Merge)
_PART_OF_ENTRY: dict[type[Verb], str] = {AmendWith: "amend with", AmendStory: "amend story"}
FACES = "tray:faces"  # read off real dice. No field's key has a colon
DIE = "die:"  # sets apart the box for one real die that has too many faces for keys


def form_id(verb: type[Verb]) -> str:
    if issubclass(verb, Command):
        return tag_of(verb)
    return _PART_OF_ENTRY.get(verb) or usage_of(verb).name


@cache
def verbs_with_forms(games: Registry) -> dict[str, type[Verb]]:
    """The verbs that have a form, by its id."""
    return {form_id(verb): verb for verb in [*games.commands, *HISTORY] if verb not in _READ_FILES}


class FilledForm(Struct, frozen=True):
    verb: str
    values: Values = {}
    drawn: dict[str, DrawnField] = {}

    def form(self, games: Registry) -> Usage:
        if self.verb not in verbs_with_forms(games):
            raise BadInput(f'There is no form for "{self.verb[:80]}".')
        return usage_of(verbs_with_forms(games)[self.verb])


def veiled_by_default(form: Usage, values: Values) -> bool:
    """A new NPC is veiled, unless the GM says how players see them."""
    decided = any(values.get(key) for key in ("veiled", "secret", "player", "like"))
    return form.verb is AddCharacter and bool(values.get("npc")) and not decided


def real_faces(values: Values) -> str:
    """The faces that a tray has read off real dice, as `dice=` takes them."""
    boxes = (f"{k.removeprefix(DIE)}:{v}" for k, v in values.items() if k.startswith(DIE) and v)
    return ",".join(filter(None, (values.get(FACES), *boxes)))


def compose(form: Usage, values: Values, games: Registry) -> str:
    """The line that a filled form stands for."""
    given = {key: text.strip() for key, text in values.items() if text.strip()}
    if veiled_by_default(form, given):
        given["veiled"] = "yes"
    literal = form.switches | {
        s.word for v in verbs_with_forms(games).values() for s in usage_of(v).slots[1:]
    }
    words = [ledger_grammar(games).word_for(form.verb)]
    for slot in form.slots[1:]:
        if not slot.field:
            words.append(slot.word)
        elif text := given.get(slot.field.key):
            words.append(quote(text, always=text.lower() in literal))
        elif not slot.optional:
            raise BadInput(f"Fill in: {label_of(slot.field.key, form.verb, games)}.")
    for key in form.options:
        if text := given.get(key):
            switched = key in form.switches and text == "yes"
            words.append(key if switched else f"{key}={quote(text)}")
    if faces := real_faces(given):
        words.append(f"dice={quote(faces)}")
    if form.remainder:
        fields = {key.removeprefix(FIELD): v for key, v in given.items() if key.startswith(FIELD)}
        words += [f"{key}={quote(text)}" for key, text in fields.items()]
        words.append(given.get(form.remainder.key, ""))
    if form.inner:
        words += [form.keyword, given.get(form.inner.key, "")]
    elif story := given.get("story"):
        words += ["--", story]
    return " ".join(filter(None, words))


def line_of(filled: FilledForm, dry_runs: DryRuns) -> str:
    """The line that records what a form shows, in the campaign as it now is."""
    form = filled.form(dry_runs.games)
    followed = follow(form, filled.values, filled.drawn, dry_runs, redrawing=False)
    if followed.problem:
        raise BadInput(followed.problem)
    return as_stored(compose(form, followed.values, dry_runs.games), dry_runs)[0]


def title_of(form: Usage) -> str:
    return _PART_OF_ENTRY.get(form.verb, form.name).capitalize()
