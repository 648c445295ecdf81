"""Random lines of notation, made from the verbs' declarations and the words of the stages."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from campaign_ledger.domain.core.field_types import CharacterField, Number, Scope
from campaign_ledger.domain.core.verbs import fields_of, game_of
from campaign_ledger.domain.notation.tokens import quote
from campaign_ledger.domain.notation.usages import usage_of
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.ledger import Ledger, LedgerError

STAGES = Path(__file__).parent / "stages"
WORDS = ["Ash", "Bell", "Cinder", "Dun", "Émile", "O'Brien", "Far Shore", "secret", "heal"]


GAMES = ("core", *SHIPPED_GAMES, *SHIPPED_GAMES.files, "holds")  # each has a stage


def staged(game):
    """A campaign in memory that has played a stage."""
    ledger = Ledger.create()
    ledger.folder = STAGES
    ledger.run((STAGES / f"{game}.play").read_text("utf-8"), name=game)
    return ledger


@cache
def stage_steps():
    steps = []
    for game in GAMES:
        with staged(game).reading() as reader:
            steps += reader.steps()
    return steps


@cache
def _seen():
    """What the stages typed, by command and field."""
    seen = defaultdict(list)
    for step in stage_steps():
        command, scope = step.entry.command.typed(step.before), Scope(step.before)
        scope.values = {name: getattr(command, name) for name in command.__struct_fields__}
        for name, field in fields_of(type(command)).items():
            if (value := scope.values[name]) != field.default:
                text = value if isinstance(value, dict) else field.type.format(value, scope)
                seen[type(command), name].append(text)
    return seen


def _text(chance, verb, field, scope, words):
    choices, seen = field.type.choices(scope), _seen()[verb, field.name]
    if isinstance(field.type, CharacterField) and chance.random() < 0.8:
        choices = [it.name for it in scope.state.active() if it.game == game_of(verb)] or choices
    if choices and chance.random() < 0.9:
        text = chance.choice(choices)
    elif seen and chance.random() < 0.6:
        text = chance.choice(seen)
    elif isinstance(getattr(field.type, "member", field.type), Number):
        text = str(chance.choice([-3, -1, 0, 1, 1, 2, 2, 3, 4, 6, 9, 40]))
    else:
        text = chance.choice(words)
    try:
        scope.values[field.name] = field.type.parse(text, scope)
    except LedgerError:
        scope.values.pop(field.name, None)
    return quote(text, always=True)


def random_line(chance, scope, verb=None, words=WORDS):
    """A line that may well be refused, and now and then is not even understood."""
    if verb is None:
        game = chance.choice(["core", *scope.state.rules])
        offered = [
            each
            for each in scope.state.games.commands
            if game_of(each) == game and each.offered(scope.state)
        ]
        verb = chance.choice(offered or SHIPPED_GAMES.commands)
    form, scope.values, line = usage_of(verb), {}, []
    for slot in form.slots:
        if not slot.field:
            line.append(slot.word)
        elif not slot.optional or (slot.word != "FILE" and chance.random() < 0.6):
            line.append(_text(chance, verb, slot.field, scope, words))
    for key, field in form.options.items():
        if key != "waive" and (field.required or chance.random() < 0.3):
            line.append(f"{key}={_text(chance, verb, field, scope, words)}")
    if form.remainder and (seen := _seen()[verb, form.remainder.name]):
        line += [f"{key}={quote(text)}" for key, text in chance.choice(seen).items()]
    if verb.needs_story or chance.random() < 0.2:
        line += ["--", chance.choice(words)]
    return " ".join(line)
