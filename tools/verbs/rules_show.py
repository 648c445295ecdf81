"""`rules show`: the rules in force."""

from typing import Annotated

from ...domain.core.errors import BadInput
from ...domain.core.names import suggestion
from ...domain.core.records import RuleValue
from ...domain.core.rule_data import shown as shown_rule
from ...domain.registry import SHIPPED_GAMES
from ...ledger.notation.deferred_fields import Deferred
from ...ledger.queries.reader import Reader
from ..terminal.screen import Screen
from .base import LookAt


class ShowRules(LookAt, frozen=True):
    """List the rules in force, or those whose key starts so, and mark the house rules."""

    usage = "rules show [KEY]"
    example = "rules show"

    key: Annotated[str, Deferred(lambda scope: list(scope.state.rules))] = ""

    def read(self, reader: Reader) -> dict[str, RuleValue]:
        state = self.state(reader)
        rules = {f"{game}.{k}": v for game, data in state.rules.items() for k, v in data.items()}
        found = {key: value for key, value in rules.items() if key.startswith(self.key.lower())}
        if self.key and not found:
            hint = suggestion(self.key, [*state.rules, *rules])
            raise BadInput(f'No rule in force starts with "{self.key}".{hint}')
        return found

    def draw(self, answer: dict[str, RuleValue], screen: Screen) -> None:
        if not answer:
            screen.say("No game is enabled. To enable one: rules add GAME")
            return
        rows = []
        for path, value in answer.items():
            game, _, key = path.partition(".")
            usual = SHIPPED_GAMES[game].game.default_rules.get(key)
            note = "added" if usual is None else f"house rule (usually {shown_rule(usual)})"
            rows.append((path, shown_rule(value), note * (usual != value)))
        screen.table(["Rule", "Value", ""], rows)
