"""The list of every form: those that are legal now, and the rest with the reason."""

from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from ...domain.core.commands import Command
from ...domain.core.names import match
from ...domain.core.verbs import Verb, game_of, help_of
from ...domain.notation.usages import usage_of
from ...ledger.permissions import ENTER
from ...ledger.queries.reader import Reader
from ..verbs.help import group_of
from .advice import without_advice
from .drawing import draw
from .dry_runs import DryRuns
from .form_choices import (
    Values,
    actor_of,
)
from .form_inputs import can_be_filled, inputs_of, refusal_of
from .form_lines import title_of, verbs_with_forms
from .served_campaign import Visit


class CommandsQuery(Struct, frozen=True):
    who: str = ""


class Offer(NamedTuple):
    id: str
    name: str
    group: str
    chosen: Values
    help: str
    refusal: str


def commands(visit: Visit, query: CommandsQuery) -> str:
    """The forms for one character, or for anyone."""
    visit.check(ENTER)
    with visit.ledger.reading() as reader:
        dry_runs = DryRuns(reader)
        cast = {each.id: each.name for each in dry_runs.state.active()}
        number = match(query.who, cast, "character") if query.who else 0
        who = cast.get(number, "")
        found = (offer_of(name, who, dry_runs) for name in verbs_with_forms(reader.games))
        offers = list(filter(None, found))
    titles = {it.game.title for it in reader.games.values()}
    legal = sorted((it for it in offers if not it.refusal), key=lambda it: it.group not in titles)
    groups = [(group, list(each)) for group, each in groupby(legal, lambda it: it.group)]
    refused = [it for it in offers if it.refusal]
    return draw("commands.html", who=who, number=number, groups=groups, refused=refused)


def offer_of(name: str, who: str, dry_runs: DryRuns) -> Offer | None:
    """A verb's place in the list. It has none if there is nothing that it could be used on."""
    access, state, verb = dry_runs.access, dry_runs.state, verbs_with_forms(dry_runs.games)[name]
    form = usage_of(verb)
    actor = actor_of(form)
    # A player's undo and redo depend on what is latest, so they have buttons and no form.
    allowed = access.may(verb) and (issubclass(verb, Command) or not access.players)
    if not allowed or game_of(verb) not in ("core", *state.rules) or (who and not actor):
        return None
    if _replaced(verb, dry_runs.reader):
        return None
    chosen = {actor.key: who} if actor and who else {}
    inputs = inputs_of(form, chosen, dry_runs)
    if any(it.key in chosen and who not in it.choices for it in inputs):
        return None
    if not can_be_filled(form, inputs, chosen, dry_runs):
        return None
    refusal = refusal_of(form, inputs, chosen, dry_runs) if issubclass(verb, Command) else None
    if not refusal and issubclass(verb, Command) and not verb.offered(state):
        return None
    summary = help_of(verb).partition("\n\n")[0]
    why = without_advice(str(refusal), dry_runs) if refusal else ""
    return Offer(name, title_of(form), group_of(verb, dry_runs.games), chosen, summary, why)


def _replaced(verb: type[Verb], reader: Reader) -> bool:
    """Whether an enabled game has its own version of a common verb, for every character."""
    own = (each for game in reader.state().rules for each in reader.games[game].commands)
    return any(each is not verb and issubclass(each, verb) for each in own)
