"""The results of a secret cutscene. Anyone can read the rules, so each joins them once rolled."""

from ...core.errors import Refusal
from ...core.events import Event
from ...core.names import sentence
from ...core.records import RuleData
from ...core.state import Names, State
from .rules import OUTCOMES, Outcome
from .state import GAME, Table
from .terms import CUTSCENE


def unrolled(state: State, cutscene: str) -> dict[Outcome, str]:
    return GAME.table(state).unrolled.get(cutscene, {})


def with_unrolled(state: State, cutscene: str, results: dict[Outcome, str]) -> State:
    every = GAME.table(state).unrolled | {cutscene: results}
    return GAME.with_table(state, unrolled={key: each for key, each in every.items() if each})


def _rule_key(cutscene: str, outcome: Outcome) -> str:
    return f"custom-cutscenes.{cutscene}.{outcome}"


def as_rules(table: Table) -> RuleData:
    return {
        _rule_key(cutscene, outcome): result
        for cutscene, results in table.unrolled.items()
        for outcome, result in results.items()
    }


def check_not_secret(state: State, key: str) -> None:
    """Refuse a house rule that would write such a result where players read it."""
    if key in as_rules(GAME.table(state)):
        raise Refusal(
            "progeny.secret-result",
            f"progeny.{key} is a secret, and players can read every change to the rules. "
            "To change it, use define cutscene again, with secret.",
        )


class ResultsHidden(Event, frozen=True, tag="progeny.results-hidden"):
    """Always secret."""

    cutscene: str
    results: dict[Outcome, str]

    recap_as = "setup"

    def evolve(self, state: State) -> State:
        return with_unrolled(state, self.cutscene, self.results)

    def narrate(self, names: Names) -> str:
        return (
            f"Each result of {CUTSCENE.title(names, self.cutscene)} is secret until it is rolled."
        )


class ResultDisclosed(Event, frozen=True, tag="progeny.result-disclosed"):
    cutscene: str
    outcome: Outcome
    result: str

    quiet = True
    discloses = True
    only_gm_undoes = True  # or a player could read every result, one after another

    def evolve(self, state: State) -> State:
        left = {
            it: text for it, text in unrolled(state, self.cutscene).items() if it != self.outcome
        }
        state = with_unrolled(state, self.cutscene, left)
        return state.with_rules(GAME.name, {_rule_key(self.cutscene, self.outcome): self.result})

    def narrate(self, names: Names) -> str:
        cutscene = CUTSCENE.title(names, self.cutscene)
        return sentence(f"Players now know what a {OUTCOMES[self.outcome]} gives in {cutscene}")
