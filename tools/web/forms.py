"""A form for every verb, read off its declaration."""

from collections.abc import Container
from itertools import islice

from msgspec import to_builtins

from ...domain.common.characters import AddCharacter, SetFields
from ...domain.common.lore import Describe
from ...domain.common.plans import AddPlan
from ...domain.common.subjects import AddSubject
from ...domain.core.commands import Command
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.verbs import Verb, help_of
from ...domain.notation.tokens import tokenize
from ...domain.notation.usages import Usage
from ...ledger.permissions import ENTER
from .advice import without_advice
from .drawing import draw
from .dry_runs import DryRuns
from .form_choices import (
    Values,
    as_drawn,
    follow,
)
from .form_inputs import MOST_TRIED, Input, inputs_of, refusal_of
from .form_lines import FilledForm, compose, title_of, veiled_by_default
from .last_use import last_use
from .served_campaign import Visit
from .sheet_fields import as_stored, sheet_fields
from .trays import tray_of, tray_view

_STORY_LABELS = {AddSubject: "Description", Describe: "Description", AddPlan: "Your notes"}


def _story_label(verb: type[Verb]) -> str:
    return next((it for base, it in _STORY_LABELS.items() if issubclass(verb, base)), "Story")


def _sample_fields(form: Usage) -> str:
    """The `KEY=VALUE` words of a verb's example that are not its own options."""
    words = tokenize(form.verb.example).words
    return " ".join(f"{it.key}={it.text}" for it in words if it.key and it.key not in form.options)


def form(visit: Visit, filled: FilledForm) -> str:
    """A form as it is filled so far, with what entering it would do."""
    visit.check(ENTER)
    it = filled.form(visit.ledger.games)
    visit.check(it.verb)
    with visit.ledger.reading() as reader:
        dry_runs = DryRuns(reader)
        followed = follow(it, filled.values, filled.drawn, dry_runs, redrawing=True)
        given, gone = followed
        barred: dict[str, list[str]] = {}
        if tray := tray_of(it, given, dry_runs):
            usual = {**tray.usual, **last_use(tray, it, given, dry_runs)}
            given = usual | given | dict.fromkeys(tray.unused, "")
            inputs = inputs_of(it, given, dry_runs, gone)
        else:
            inputs, barred = _with_barred(it, given, dry_runs, gone)
        values = given | {each.key: each.value for each in inputs}
        line, verdict, notes = (
            ("", followed.problem, []) if gone else _verdict(it, values, dry_runs)
        )
        sheet = it.verb in (AddCharacter, SetFields) and not tray
        return draw(
            "tray.html" if tray else "form.html",
            verb=filled.verb,
            title=title_of(it),
            help=help_of(it.verb),
            form=it,
            inputs=inputs,
            barred=barred,
            values=values,
            drawn=to_builtins(as_drawn(it, followed._replace(values=values), dry_runs)),
            sections=sheet_fields(values, dry_runs) if sheet else [],
            sample=_sample_fields(it),
            story=issubclass(it.verb, Command) or it.verb.needs_story,
            story_label=_story_label(it.verb),
            needs_story=it.verb.needs_story,
            line=line,
            verdict=verdict,
            notes=notes,
            gm=visit.gm,
            tray=tray and tray_view(tray, it, inputs, given, dry_runs),
        )


def _with_barred(
    form: Usage, given: Values, dry_runs: DryRuns, gone: Container[str]
) -> tuple[list[Input], dict[str, list[str]]]:
    """The controls, and the choices that the rules refuse. A list with one other starts on that."""
    inputs = inputs_of(form, given, dry_runs, gone)
    barred: dict[str, list[str]] = {}
    chosen: Values = {}
    for index in range(len(inputs) if issubclass(form.verb, Command) else 0):
        each = inputs[index]
        if each.type != "select" or not each.required:
            continue
        tries = (chosen | {each.key: choice} for choice in islice(each.choices, MOST_TRIED))
        barred[each.key] = [
            tried[each.key]
            for tried in tries
            if refusal_of(form, inputs_of(form, tried, dry_runs), tried, dry_runs)
        ]
        open_to = [choice for choice in each.choices if choice not in barred[each.key]]
        if len(open_to) == 1 and each.key not in given:
            inputs = inputs_of(form, given | chosen | {each.key: open_to[0]}, dry_runs, gone)
        if inputs[index].value:
            chosen[each.key] = inputs[index].value
    return inputs, barred


def _verdict(form: Usage, values: Values, dry_runs: DryRuns) -> tuple[str, str, list[str]]:
    """The form's line, the rules' objection to it, and notes. None while it is half filled."""
    try:
        line, notes = as_stored(compose(form, values, dry_runs.games), dry_runs)
    except BadInput:
        return "", "", []
    except Refusal as refusal:
        return "", str(refusal), []
    if veiled_by_default(form, values):
        notes.append("A new NPC is veiled, so players see no numbers. To show them: Veiled, no.")
    problem = dry_runs.problem(line)
    return (
        line,
        without_advice(str(problem), dry_runs) if isinstance(problem, Refusal) else "",
        notes,
    )
