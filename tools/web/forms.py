"""A form for every verb, read off its declaration, and the list of those that are legal now."""

from collections.abc import Container
from functools import cache
from itertools import groupby, islice, product
from typing import NamedTuple

from msgspec import Struct, to_builtins

from ...domain.common.characters import AddCharacter, SetFields
from ...domain.common.house_rules import LoadRules
from ...domain.common.lore import Describe
from ...domain.common.plans import AddPlan
from ...domain.common.subjects import AddSubject
from ...domain.common.time import LoadCalendar
from ...domain.core.commands import Command
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.field_types import EVERYONE, ListOf, Named, Number, OneOf, SubjectField, Switch
from ...domain.core.names import match
from ...domain.core.state import State
from ...domain.core.verbs import Field, Verb, game_of, help_of, tag_of
from ...domain.notation.tokens import quote, tokenize
from ...domain.notation.usages import Usage, usage_of
from ...domain.registry import Registry
from ...ledger.permissions import ENTER
from ...ledger.queries.reader import Reader
from ...ledger.writes.amend_part import AmendStory, AmendWith
from ...ledger.writes.dispatch import HISTORY
from ...ledger.writes.merge import Merge
from ..verbs.help import group_of
from .drawing import draw
from .dry_runs import DryRuns
from .form_choices import (
    DrawnField,
    Values,
    actor_of,
    as_drawn,
    choices_of,
    choose,
    follow,
    form_fields,
)
from .served_campaign import Visit
from .sheet_fields import FIELD, as_stored, sheet_fields

_MOST_TRIED = 40
_FEW_OPTIONS = 10  # beyond that, those that the example does not use are folded away
_READ_FILES = (LoadRules, LoadCalendar, Merge)
_PART_OF_ENTRY: dict[type[Verb], str] = {AmendWith: "amend with", AmendStory: "amend story"}
_STORY_LABELS = {AddSubject: "Description", Describe: "Description", AddPlan: "Your notes"}


def _id(verb: type[Verb]) -> str:
    if issubclass(verb, Command):
        return tag_of(verb)
    return _PART_OF_ENTRY.get(verb) or usage_of(verb).name


@cache
def _verbs(games: Registry) -> dict[str, type[Verb]]:
    """The verbs that have a form, by its id."""
    return {_id(verb): verb for verb in [*games.commands, *HISTORY] if verb not in _READ_FILES}


class FilledForm(Struct, frozen=True):
    verb: str
    values: Values = {}
    drawn: dict[str, DrawnField] = {}

    def form(self, games: Registry) -> Usage:
        if self.verb not in _verbs(games):
            raise BadInput(f'There is no form for "{self.verb[:80]}".')
        return usage_of(_verbs(games)[self.verb])


def _veiled_by_default(form: Usage, values: Values) -> bool:
    """A new NPC is veiled, unless the GM says how players see them."""
    decided = any(values.get(key) for key in ("veiled", "secret", "player", "like"))
    return form.verb is AddCharacter and bool(values.get("npc")) and not decided


def compose(form: Usage, values: Values, games: Registry) -> str:
    """The line that a filled form stands for."""
    given = {key: text.strip() for key, text in values.items() if text.strip()}
    if _veiled_by_default(form, given):
        given["veiled"] = "yes"
    literal = form.switches | {
        s.word for v in _verbs(games).values() for s in usage_of(v).slots[1:]
    }
    words = []
    for slot in form.slots:
        if not slot.field:
            words.append(slot.word)
        elif text := given.get(slot.field.key):
            words.append(quote(text, always=text.lower() in literal))
        elif not slot.optional:
            raise BadInput(f"Fill in: {slot.field.key}.")
    for key in form.options:
        if text := given.get(key):
            switched = key in form.switches and text == "yes"
            words.append(key if switched else f"{key}={quote(text)}")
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


class Input(NamedTuple):
    key: str
    type: str  # select, switch, number, list or text
    value: str
    required: bool
    advanced: bool
    choices: list[str]
    hint: str
    asks: bool = False  # it starts with nothing chosen

    @property
    def stand_in(self) -> str:
        return "1" if self.type == "number" else next(iter(self.choices), "x")


def _is_a_guess(field: Field, choices: list[str], earlier: list[Input]) -> bool:
    """Whether a list's first choice says nothing: an outcome, say, or the giver as the receiver."""
    if isinstance(field.type, SubjectField):
        return any(it.type == "select" and [it.value] == choices[:1] for it in earlier)
    return isinstance(field.type, OneOf) and len(choices) > 1


def _with_everyone(field: Field, choices: list[str], state: State) -> list[str]:
    member = getattr(field.type, "member", None)
    if not (isinstance(member, SubjectField) and "character" in member.kinds):
        return choices
    party = sum(bool(each.seat) for each in state.on_stage())
    return [EVERYONE, *choices] if party > 1 and not state.subjects.matching(EVERYONE) else choices


def _story_label(verb: type[Verb]) -> str:
    return next((it for base, it in _STORY_LABELS.items() if issubclass(verb, base)), "Story")


def _inputs(
    form: Usage, values: Values, dry_runs: DryRuns, gone: Container[str] = ()
) -> list[Input]:
    """A field's choices can depend on the fields before it, as an item does on its owner."""
    scope, inputs = dry_runs.reader.scope(), list[Input]()
    many = len(form.options) > _FEW_OPTIONS
    usual = {word.key or word.bare for word in tokenize(form.verb.example).words}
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
        asks = required and _is_a_guess(field, choices, inputs)
        if sort == "select" and value not in choices and field.key not in gone:
            value = choices[0] if required and choices and not asks else ""
        choose(field, value, scope)
        hint = str(field.default) if type(field.default) is int and field.default else ""
        if veil and _veiled_by_default(form, values):
            hint = "yes, as for any new NPC"
        advanced = many and not required and field.key in form.options.keys() - usual
        inputs.append(Input(field.key, sort, value, required, advanced, choices, hint, asks))
    return inputs


def _sampled(form: Usage, inputs: list[Input], chosen: Values, games: Registry) -> str:
    """The line, with a stand-in for each thing that is needed and not yet typed."""
    values = {"story": "x"} if form.verb.needs_story else {}
    for each in inputs:
        values[each.key] = each.value or (each.stand_in if each.required else "")
    return compose(form, values | chosen, games)


def _refusal(form: Usage, inputs: list[Input], chosen: Values, dry_runs: DryRuns) -> Refusal | None:
    """Why the rules refuse these choices, whatever the form's other lists are set to."""
    free = [it for it in inputs if it.type == "select" and it.required and it.key not in chosen]
    first = None
    for picks in islice(product(*(it.choices for it in free)), _MOST_TRIED):
        others = {it.key: pick for it, pick in zip(free, picks, strict=True)}
        problem = dry_runs.problem(_sampled(form, inputs, chosen | others, dry_runs.games))
        # Some verbs need one of their options before the rules will say anything.
        for option in (it for it in inputs if not it.required and it.key not in chosen):
            if isinstance(problem, BadInput):
                tried = chosen | others | {option.key: option.stand_in}
                problem = dry_runs.problem(_sampled(form, inputs, tried, dry_runs.games))
        if not isinstance(problem, Refusal):
            return None
        first = first or problem
    return first


class CommandsQuery(Struct, frozen=True):
    who: str = ""


def commands(visit: Visit, query: CommandsQuery) -> str:
    """The forms for one character or for anyone: those legal now, and the rest with the reason."""
    visit.check(ENTER)
    with visit.ledger.reading() as reader:
        dry_runs, state = DryRuns(reader), reader.state()
        cast = {each.id: each.name for each in state.active()}
        number = match(query.who, cast, "character") if query.who else 0
        who = cast.get(number, "")
        legal, refused = [], []
        for name, verb in _verbs(reader.games).items():
            form, actor = usage_of(verb), actor_of(usage_of(verb))
            # A player's undo and redo depend on what is latest, so they have buttons and no form.
            allowed = visit.access.may(verb) and (issubclass(verb, Command) or visit.gm)
            if not allowed or game_of(verb) not in ("core", *state.rules) or (who and not actor):
                continue
            if _replaced(verb, reader):
                continue
            chosen = {actor.key: who} if actor and who else {}
            inputs = _inputs(form, chosen, dry_runs)
            if any(it.key in chosen and who not in it.choices for it in inputs):
                continue
            empty = any(it.required and it.type == "select" and not it.choices for it in inputs)
            # Players are not shown the forms of a game that none of their characters plays.
            if empty and (
                who or not visit.gm or not actor or not actor.type.choices(reader.scope())
            ):
                continue
            offer = {
                "id": name,
                "name": _title(form),
                "group": group_of(verb, reader.games),
                "values": chosen,
            }
            offer["help"] = help_of(verb).partition("\n\n")[0]
            if issubclass(verb, Command):
                if refusal := None if empty else _refusal(form, inputs, chosen, dry_runs):
                    refused.append(offer | {"help": str(refusal)})
                if refusal or not verb.offered(state):
                    continue
            legal.append(offer)
    titles = {it.game.title for it in reader.games.values()}
    legal.sort(key=lambda offer: offer["group"] not in titles)
    groups = [(group, list(offers)) for group, offers in groupby(legal, lambda it: it["group"])]
    return draw("commands.html", who=who, number=number, groups=groups, refused=refused)


def _sample_fields(form: Usage) -> str:
    """The `KEY=VALUE` words of a verb's example that are not its own options."""
    words = tokenize(form.verb.example).words
    return " ".join(f"{it.key}={it.text}" for it in words if it.key and it.key not in form.options)


def _replaced(verb: type[Verb], reader: Reader) -> bool:
    """Whether an enabled game has its own version of a common verb, for every character."""
    own = (each for game in reader.state().rules for each in reader.games[game].commands)
    return any(each is not verb and issubclass(each, verb) for each in own)


def _title(form: Usage) -> str:
    return _PART_OF_ENTRY.get(form.verb, form.name).capitalize()


def form(visit: Visit, filled: FilledForm) -> str:
    """A form as it is filled so far, with what entering it would do."""
    visit.check(ENTER)
    it = filled.form(visit.ledger.games)
    visit.check(it.verb)
    with visit.ledger.reading() as reader:
        dry_runs = DryRuns(reader)
        followed = follow(it, filled.values, filled.drawn, dry_runs, redrawing=True)
        given, gone = followed
        inputs = _inputs(it, given, dry_runs, gone)
        barred: dict[str, list[str]] = {}
        chosen: Values = {}
        for index, each in enumerate(inputs):
            if each.type == "select" and each.required and issubclass(it.verb, Command):
                barred[each.key] = [
                    choice
                    for choice in each.choices[:_MOST_TRIED]
                    if _refusal(it, _inputs(it, chosen | {each.key: choice}, dry_runs),
                                chosen | {each.key: choice}, dry_runs)
                ]  # fmt: skip
                open_to = [choice for choice in each.choices if choice not in barred[each.key]]
                if open_to and each.key not in given and not each.asks:
                    inputs = _inputs(it, given | chosen | {each.key: open_to[0]}, dry_runs, gone)
                if inputs[index].value or not each.asks:
                    chosen[each.key] = inputs[index].value
        values = given | {each.key: each.value for each in inputs}
        line, verdict, notes = (
            ("", followed.problem, []) if gone else _verdict(it, values, dry_runs)
        )
        return draw(
            "form.html",
            verb=filled.verb,
            title=_title(it),
            help=help_of(it.verb),
            form=it,
            inputs=inputs,
            barred=barred,
            values=values,
            drawn=to_builtins(as_drawn(it, followed._replace(values=values), dry_runs)),
            sections=sheet_fields(values, dry_runs) if it.verb in (AddCharacter, SetFields) else [],
            sample=_sample_fields(it),
            story=issubclass(it.verb, Command) or it.verb.needs_story,
            story_label=_story_label(it.verb),
            needs_story=it.verb.needs_story,
            line=line,
            verdict=verdict,
            notes=notes,
            gm=visit.gm,
        )


def _verdict(form: Usage, values: Values, dry_runs: DryRuns) -> tuple[str, str, list[str]]:
    """The form's line, the rules' objection to it, and notes. None while it is half filled."""
    try:
        line, notes = as_stored(compose(form, values, dry_runs.games), dry_runs)
    except BadInput:
        return "", "", []
    except Refusal as refusal:
        return "", str(refusal), []
    if _veiled_by_default(form, values):
        notes.append("A new NPC is veiled, so players see no numbers. To show them: Veiled, no.")
    problem = dry_runs.problem(line)
    return line, str(problem) if isinstance(problem, Refusal) else "", notes
