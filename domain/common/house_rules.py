"""Enabling a game and changing its numbers. Both are events, so each point has its own rules."""

from collections.abc import Iterator
from typing import Annotated

from ..core import limits, rule_data
from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput
from ..core.events import Event
from ..core.field_text import new_name
from ..core.field_types import Fields, FieldType, ParsedText, Scope
from ..core.names import fold, sentence, slug, suggestion, unknown
from ..core.records import RuleData, RuleValue
from ..core.ruleset import ruleset_of
from ..core.state import Names, State


class RulesAdded(Event, frozen=True, tag="core.rules-added"):
    game: str
    rules: RuleData

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        return state.with_rules(self.game, self.rules)

    def narrate(self, names: Names) -> str:
        return f"The campaign takes up the {self.game.title()} rules."


class RuleChanged(Event, frozen=True, tag="core.rule-changed"):
    game: str
    key: str
    value: RuleValue
    was: RuleValue | None = None

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        return state.with_rules(self.game, {self.key: self.value})

    def narrate(self, names: Names) -> str:
        was = ""
        if self.was is not None and self.was != self.value:
            was = f" (was {rule_data.shown(self.was) or 'empty'})"
        value = rule_data.shown(self.value) or "empty"
        return sentence(f"House rule: {self.game}.{self.key} is {value}{was}")


def _change(ctx: DecisionContext, settings: dict[str, str]) -> list[Event]:
    """All of the changes or, if any is bad, none."""
    edited: dict[str, RuleData] = {}
    events: list[RuleChanged] = []
    problems: list[str] = []
    for typed, text in settings.items():
        game, _, key = typed.partition(".")
        try:
            if (game := slug(game)) not in ctx.state.games or not key:
                raise unknown(typed, _keys(ctx.state), "rule")
            ruleset_of(ctx.state, game).game.rules(ctx.state)
            if game in ctx.state.game_files:
                raise BadInput(
                    f"{typed}: the rules of {game} are in its file. Write that out with "
                    f"`rules export {game}`, change it, and load it with `rules add FILE`."
                )
            if game not in edited:
                edited[game] = dict(ctx.state.rules[game])
            data = edited[game]
            key, value = rule_data.read_rule(ruleset_of(ctx.state, game), data, key, text)
        except BadInput as error:
            problems.append(str(error))
            if len(problems) == limits.ERRORS:
                break
        else:
            if hint := _near_miss(key, ctx.state.rules[game]):
                ctx.warn(f"{game}.{key} is a new rule, and changes none that is there.{hint}")
            events.append(RuleChanged(game, key, value, data.get(key)))
            data[key] = value
    if problems:
        raise BadInput("\n".join(problems))
    for game, data in edited.items():
        rule_data.check(ruleset_of(ctx.state, game), data)
    changes: list[Event] = [event for event in events if event.value != event.was]
    if not changes:
        ctx.warn("The rules were already so.")
    return changes or [events[0]]


def _near_miss(key: str, data: RuleData) -> str:
    """A suggestion, if a key adds a member that is spelled much like one that there is."""
    parts, known = key.split("."), [each.split(".") for each in data]
    for depth, part in enumerate(parts):
        siblings = {it[depth] for it in known if len(it) > depth and it[:depth] == parts[:depth]}
        if part not in siblings:
            return suggestion(part, sorted(siblings))
    return ""


def _keys(state: State) -> list[str]:
    return [f"{game}.{key}" for game, data in state.rules.items() for key in data]


class _RuleKey(FieldType):
    def parse(self, text: str, scope: Scope) -> str:
        return fold(new_name(text))

    def choices(self, scope: Scope) -> list[str]:
        return _keys(scope.state)


class SetRule(Command, frozen=True, tag="core.rules-set"):
    """Change one rule from here on. `rules show` lists the keys."""

    usage = "rules set KEY VALUE"
    example = "rules set genesys.fall.halved no"

    key: Annotated[str, _RuleKey()]
    value: str

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        yield from _change(ctx, {self.key: self.value})


class LoadRules(Command, frozen=True, tag="core.rules-load"):
    """Change many rules at once, all or none, from a TOML file or as `KEY=VALUE` words.

    The file's settings are stored in the entry, so the file is not needed again. For a file that
    is not Unicode, add its encoding, as in `--encoding cp1251`.
    """

    usage = "rules load [FILE]"
    example = "rules load house-rules.toml"
    read_into = {"file": ("fields",)}

    file: Annotated[str, ParsedText(str)] = ""
    fields: Fields = {}

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if not self.fields:
            raise BadInput("There are no rules to load. Name a TOML file that sets some.")
        yield from _change(ctx, self.fields)
