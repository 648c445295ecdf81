"""A form's controls, and whether the rules leave any way to fill them."""

from collections.abc import Container, Iterator
from itertools import islice
from typing import NamedTuple

from ...domain.common.characters import AddCharacter
from ...domain.core.errors import BadInput, LedgerError, Refusal
from ...domain.core.field_types import EVERYONE, ListOf, Named, Number, OneOf, SubjectField, Switch
from ...domain.core.state import State
from ...domain.core.verbs import Field, Verb
from ...domain.notation.tokens import tokenize
from ...domain.notation.usages import Usage
from ...domain.registry import Registry
from .dry_runs import DryRuns
from .form_choices import (
    Values,
    actor_of,
    choices_of,
    choose,
    form_fields,
)
from .form_lines import compose, veiled_by_default
from .form_words import choice_label, label_of

MOST_TRIED = 40  # choices of one list
_TRIED_FOR_EACH = 8  # ways to fill the later lists, for each of those
_FEW_OPTIONS = 10  # beyond that, those that the example does not use are folded away


class Input(NamedTuple):
    key: str
    label: str
    type: str  # select, switch, number, list or text
    value: str
    required: bool
    advanced: bool
    choices: dict[str, str]  # each with its label
    hint: str
    example: str  # its value in the verb's example
    field: Field

    @property
    def stand_in(self) -> str:
        return "1" if self.type == "number" else next(iter(self.choices), "x")


def _with_everyone(field: Field, choices: list[str], state: State) -> list[str]:
    member = getattr(field.type, "member", None)
    if not (isinstance(member, SubjectField) and "character" in member.kinds):
        return choices
    party = sum(bool(each.seat) for each in state.on_stage())
    return [EVERYONE, *choices] if party > 1 and not state.subjects.matching(EVERYONE) else choices


def inputs_of(
    form: Usage, values: Values, dry_runs: DryRuns, gone: Container[str] = ()
) -> list[Input]:
    """A field's choices can depend on the fields before it, as an item does on its owner.

    Nothing is chosen for the user, unless there is no other choice.
    """
    scope, inputs, games = dry_runs.reader.scope(), list[Input](), dry_runs.games
    many, example = len(form.options) > _FEW_OPTIONS, _example(form.verb)
    for field, required in form_fields(form):
        if not dry_runs.access.may(field):
            continue
        kind, value = field.type, values.get(field.key, "")
        choices = _with_everyone(field, choices_of(form, field, scope, dry_runs), dry_runs.state)
        sorts = {Named: "select", Switch: "switch", Number: "number", ListOf: "list"}
        sort = next((name for base, name in sorts.items() if isinstance(kind, base)), "text")
        veil = form.verb is AddCharacter and field.key == "veiled"
        if sort == "switch" and (field.default is None or veil):
            sort = "select"  # yes, no, or leave it as it is
        elif sort == "number" and choices and (value in choices or not value):
            sort = "select"  # the game has words for these numbers
        if sort == "select" and value not in choices and field.key not in gone:
            value = choices[0] if required and len(choices) == 1 else ""
        choose(field, value, scope)
        hint = str(field.default) if type(field.default) is int and field.default else ""
        if veil and veiled_by_default(form, values):
            hint = "yes, as for any new NPC"
        inputs.append(
            Input(
                *(field.key, label_of(field.key, form.verb, games), sort, value, required),
                advanced=many and not required and field.key in form.options.keys() - example,
                choices={it: choice_label(it, field, form.verb, games) for it in choices},
                hint=hint,
                example=example.get(field.key, ""),
                field=field,
            )
        )
    return inputs


def _example(verb: type[Verb]) -> Values:
    return {word.key or word.bare: word.text for word in tokenize(verb.example).words}


def _stand_ins(inputs: list[Input]) -> Iterator[Values]:
    """Ways to fill the numbers that are needed. A rule may refuse 1, or two that are equal."""
    numbers = [it for it in inputs if it.type == "number" and it.required and not it.value]
    yield {}
    if numbers:
        yield {it.key: it.example or "2" for it in numbers}
        yield {it.key: str(place) for place, it in enumerate(reversed(numbers), 3)}
        yield {it.key: "0" for it in numbers}
        yield {it.key: "-1" for it in numbers}


def _sampled(form: Usage, inputs: list[Input], chosen: Values, games: Registry) -> str:
    """The line, with a stand-in for each thing that is needed and not yet typed."""
    values = {"story": "x"} if form.verb.needs_story else {}
    for each in inputs:
        values[each.key] = each.value or (each.stand_in if each.required else "")
    return compose(form, values | chosen, games)


def can_be_filled(form: Usage, inputs: list[Input], chosen: Values, dry_runs: DryRuns) -> bool:
    """Whether each list that is needed has something to choose."""
    nobody = any(it.required and it.field == actor_of(form) and not it.choices for it in inputs)
    return not nobody and next(_picks(form, inputs, chosen, dry_runs), None) is not None


def refusal_of(
    form: Usage, inputs: list[Input], chosen: Values, dry_runs: DryRuns
) -> Refusal | None:
    """Why the rules refuse these choices, however the rest of the form is filled."""
    first: LedgerError | None = None
    for picks in _picks(form, inputs, chosen, dry_runs):
        for numbers in _stand_ins(inputs):
            problem = _problem(form, inputs, picks | numbers, dry_runs)
            if not (isinstance(problem, Refusal) or (problem and first and numbers)):
                return None
            first = first or problem
        for way in _ways_round(inputs, picks):
            if not _problem(form, inputs, picks | way, dry_runs):
                return None
    return first if isinstance(first, Refusal) else None


def _picks(form: Usage, inputs: list[Input], chosen: Values, dry_runs: DryRuns) -> Iterator[Values]:
    """Ways to choose from the lists that are needed, with some for each choice of the first."""
    fields = [it.field for it in inputs if it.type == "select" and it.required]
    scope, cast = dry_runs.reader.scope(), dry_runs.state.subjects

    def offstage(name: str) -> bool:
        return bool((subject := cast.named(name)) and subject.offstage)

    def from_(place: int, picked: Values) -> Iterator[Values]:
        if place == len(fields):
            yield picked
            return
        field = fields[place]
        choices = (
            [chosen[field.key]] if field.key in chosen else choices_of(form, field, scope, dry_runs)
        )
        if len(choices) > MOST_TRIED and isinstance(field.type, SubjectField):
            choices = sorted(choices, key=offstage)
        later = MOST_TRIED if len(choices) == 1 else _TRIED_FOR_EACH
        for choice in choices[:MOST_TRIED]:
            choose(field, choice, scope)
            yield from islice(from_(place + 1, picked | {field.key: choice}), later)

    return from_(0, chosen)


def _problem(
    form: Usage, inputs: list[Input], chosen: Values, dry_runs: DryRuns
) -> LedgerError | None:
    problem = dry_runs.problem(_sampled(form, inputs, chosen, dry_runs.games))
    # Some verbs need one of their options before the rules will say anything.
    for option in (it for it in inputs if not it.required and it.key not in chosen):
        if isinstance(problem, BadInput):
            tried = chosen | {option.key: option.stand_in}
            problem = dry_runs.problem(_sampled(form, inputs, tried, dry_runs.games))
    return problem


def _ways_round(inputs: list[Input], chosen: Values) -> Iterator[Values]:
    """Each switch and each fixed word among the options, since one may be what the rules ask."""
    for it in inputs:
        if not it.required and it.key not in chosen and isinstance(it.field.type, Switch | OneOf):
            yield from ({it.key: choice} for choice in it.choices if choice != "no")
