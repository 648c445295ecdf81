"""`rules show`: the rules in force."""

from collections.abc import Container, Iterator
from typing import Annotated

from ...domain.core.blocks import Block, Table, paragraph
from ...domain.core.errors import BadInput
from ...domain.core.names import suggestion
from ...domain.core.records import RuleValue
from ...domain.core.rule_data import shown as shown_rule
from ...domain.core.ruleset import enabled_rulesets
from ...domain.core.state import State
from ...domain.notation.deferred_fields import Deferred
from ...domain.registry import Registry, registry_of
from ...ledger import Ledger
from ...ledger.queries.reader import Reader
from .base import LookAt
from .context import Answer


class ShowRules(LookAt, frozen=True):
    """List the rules in force, or those whose key starts so, and mark the house rules."""

    usage = "rules show [KEY]"
    example = "rules show"

    key: Annotated[str, Deferred(lambda scope: list(scope.state.rules))] = ""

    def read(self, reader: Reader) -> dict[str, RuleValue]:
        state = self.state(reader)
        rules = {f"{game}.{k}": v for game, data in state.rules.items() for k, v in data.items()}
        for game in state.game_files:
            rules |= {f"{game}.{k}": v for k, v in state.games[game].game.default_rules.items()}
        rules |= _secret_rules(state)
        found = {key: value for key, value in rules.items() if key.startswith(self.key.lower())}
        if self.key and not found:
            hint = suggestion(self.key, [*state.rules, *rules])
            raise BadInput(f'No rule in force starts with "{self.key}".{hint}')
        return found

    def answer(self, ledger: Ledger, reader: Reader) -> Answer:
        rules = self.read(reader)
        state = self.state(reader)
        return Answer(rules, _blocks(rules, registry_of(state), _secret_rules(state)))


def _secret_rules(state: State) -> dict[str, RuleValue]:
    """In the players' state, their values are empty."""
    return {
        f"{ruleset.game.name}.{key}": value
        for ruleset in enabled_rulesets(state)
        for key, value in ruleset.secret_rules(ruleset.game.table(state)).items()
    }


def _blocks(
    rules: dict[str, RuleValue], games: Registry, secret: Container[str]
) -> Iterator[Block]:
    if not rules:
        yield paragraph("No game is enabled. To enable one: rules add GAME")
        return
    rows = []
    for path, value in rules.items():
        game, _, key = path.partition(".")
        usual = games[game].game.default_rules.get(key)
        remark = "added" if usual is None else f"house rule (usually {shown_rule(usual)})"
        remark = "secret" if path in secret else remark
        rows.append((path, shown_rule(value), "" if usual == value else remark))
    yield Table(["Rule", "Value", ""], rows)
