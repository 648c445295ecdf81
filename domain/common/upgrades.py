"""`rules upgrade`: taking up the settings that a game has gained since the campaign enabled it."""

from collections.abc import Iterator
from typing import Annotated, Any

from ..core import rule_data
from ..core.commands import Command, DecisionContext
from ..core.errors import Refusal
from ..core.events import Event
from ..core.field_types import Named
from ..core.game import from_data
from ..core.names import counted
from ..core.records import RuleData
from ..core.ruleset import ruleset_of
from ..core.state import Names, State


class RulesUpgraded(Event, frozen=True, tag="core.rules-upgraded"):
    game: str
    rules: RuleData  # only keys that the campaign lacked
    changed: tuple[str, ...] = ()  # those of them that make a difference to play

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        return state.with_rules(self.game, self.rules) if self.rules else state

    def narrate(self, names: Names) -> str:
        ruleset = ruleset_of(names.state, self.game)
        if not self.rules:
            return f"The {ruleset.game.title} rules have nothing new."
        notes, told = dict(ruleset.rule_notes), [f"The {ruleset.game.title} rules are upgraded."]
        for key in self.changed:
            setting = f"{self.game}.{key} is {rule_data.shown(self.rules[key])}"
            told.append(f"{notes[key]} ({setting})." if key in notes else f"Now {setting}.")
        if rest := len(self.rules) - len(self.changed):
            told.append(f"The rules list {counted(rest, 'more setting')}, with no change to play.")
        return " ".join(told)


class UpgradeRules(Command, frozen=True, tag="core.rules-upgrade"):
    """Turn on what is new in a game's rules, or in every game's, from this entry on.

    Earlier entries and house rules stay as they are. To see what is new first, add `--dry-run`.
    """

    usage = "rules upgrade [GAME]"
    example = "rules upgrade genesys"

    game: Annotated[
        str, Named("enabled game", lambda scope: {it: it for it in scope.state.rules})
    ] = ""

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        if not (games := [self.game] if self.game else list(ctx.state.rules)):
            raise Refusal("core.game-off", "No game is enabled. To enable one: rules add GAME")
        upgrades = [_upgrade(ctx, game) for game in games]
        yield from [each for each in upgrades if each.rules] or upgrades


def _upgrade(ctx: DecisionContext, game: str) -> RulesUpgraded:
    ruleset = ruleset_of(ctx.state, game)
    ruleset.game.rules(ctx.state)  # refuses a game that is not enabled
    data, offered = ctx.state.rules[game], ruleset.game.default_rules
    # As with `rules add`, a later release's settings must not reach back into a recorded entry.
    if recorded := [each for each in ctx.recorded if isinstance(each, RulesUpgraded)]:
        offered = next((each.rules for each in recorded if each.game == game), {})
    new = {key: value for key, value in offered.items() if key not in data}
    rule_data.check(ruleset, data | new)
    return RulesUpgraded(game, new, tuple(held_back(ctx.state, game, new)))


def held_back(state: State, game: str, offered: RuleData) -> dict[str, Any]:
    """The offered keys that the campaign lacks and plays otherwise, with the values it plays by."""
    kind, data = ruleset_of(state, game).game, state.rules[game]
    now, after = kind.rules(state), from_data(offered | data, kind.rules_type)
    in_play = {key: _setting(now, key) for key in offered if key not in data}
    return {key: value for key, value in in_play.items() if value != _setting(after, key)}


def _setting(rules: Any, key: str) -> Any:
    """A key's value in play, which is its default where the campaign lacks it."""
    for part in key.split("."):
        is_table = isinstance(rules, dict)
        rules = rules.get(part) if is_table else getattr(rules, part.replace("-", "_"), None)
    return rules
