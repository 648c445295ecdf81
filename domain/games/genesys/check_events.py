"""The events of a check: how each is told, and how a hidden opponent's dice are masked."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...core.events import Event, Tally
from ...core.field_types import Who
from ...core.names import counted, listed
from ...core.records import Record
from ...core.state import Names, State
from . import dice
from .dice import spelled
from .skills import titled
from .state import GAME, Check
from .unspent import with_latest

HIDDEN = "?"  # ends a pool of which players see only a part
_OWN_SIDE = "ygbw"  # the dice that are not against the roller
UPGRADED = "upgrades the difficulty"


class Source(Record, frozen=True):
    """Why dice are in a pool. An upgrade or an automatic symbol has a reason and no dice."""

    reason: str
    dice: str = ""


def net_symbols(check: Check) -> str:
    symbols = (
        (check.success, "success", "successes"),
        (-check.success, "failure", ""),
        (check.advantage, "advantage", ""),
        (-check.advantage, "threat", ""),
        (check.triumph, "Triumph", ""),
        (check.despair, "Despair", ""),
    )
    shown = [counted(*each) for each in symbols if each[0] > 0]
    return listed(shown + dice.pips(check.light, check.dark)) or "nothing left over"


class CheckRolled(Event, frozen=True, tag="genesys.check-rolled"):
    who: Who
    skill: str
    check: Check

    recap_as = "minor"

    def evolve(self, state: State) -> State:
        return GAME.with_table(with_latest(state, self.who, None), check=self.check)

    def narrate(self, names: Names) -> str:
        return f"{names(self.who)} {self._result()}"

    def recap(self, names: Names) -> str:
        return f"{names(self.who)} {self._gist()}"

    def recap_deed(self) -> str:
        return "{who} " + self._gist().replace("{", "{{").replace("}", "}}")

    def deed_template(self) -> str:
        return "{who} " + self._result().replace("{", "{{").replace("}", "}}")

    def _gist(self) -> str:
        it = self.check
        rare = listed(["a Triumph"] * bool(it.triumph) + ["a Despair"] * bool(it.despair))
        verb = "succeeds at" if it.passed else "fails at"
        return f"{verb} {titled(self.skill)}{rare and ', with '}{rare}."

    def _result(self) -> str:
        verb = "passes" if self.check.passed else "fails"
        return f"{verb} the {titled(self.skill)} check: {net_symbols(self.check)}."

    def tally(self) -> Iterator[Tally]:
        check = self.check
        yield Tally("Outcomes", self.who, "success" if check.passed else "fail")
        extras = {"Triumphs": check.triumph, "Despairs": check.despair, "washes": check.washes}
        yield from (Tally("Dice", self.who, label, n) for label, n in extras.items() if n)


class PoolBuilt(Event, frozen=True, tag="genesys.pool-built"):
    who: Who
    pool: str
    sources: tuple[Source, ...]

    recap_as = "aside"

    def narrate(self, names: Names) -> str:
        return f"Pool {spelled(self.pool)}: {_reasons(self.sources)}."


class SetsDice(Event, frozen=True):
    """It names someone whose sheet may add dice to its entry's check.

    If that sheet is hidden, so are all dice against the roller, even where it adds none.
    """

    def mask(self, event: Event) -> Event | None:
        return _with_only(_OWN_SIDE, event)


class ShareHidden(SetsDice, frozen=True, tag="genesys.share-hidden"):
    """The reasons for the dice that come from a secret or veiled character's sheet."""

    who: Who
    sources: tuple[Source, ...]

    recap_as = "aside"

    def narrate(self, names: Names) -> str:
        return f"From {names(self.who)}: {_reasons(self.sources)}."

    def mask(self, event: Event) -> Event | None:
        helps = any(die in _OWN_SIDE for source in self.sources for die in source.dice)
        return _with_only("", event) if helps else super().mask(event)


def _reasons(sources: Sequence[Source]) -> str:
    return "; ".join(f"{it.dice} for {it.reason}" if it.dice else it.reason for it in sources)


class CheckWashed(Event, frozen=True, tag="genesys.check-washed"):
    who: Who
    pool: str  # rolled next

    recap_as = "aside"

    def narrate(self, names: Names) -> str:
        return f"A wash, so both sides were upgraded to {spelled(self.pool)}."


_OPPOSITION = Source("the opposition's dice are hidden")


def _with_only(kinds: str, event: Event) -> Event | None:
    """An event of a check, with only these kinds of dice in its pool."""

    def kept(pool: str) -> str:
        return "".join(die for die in pool if die in kinds)

    if isinstance(event, CheckRolled):
        return replace(event, check=replace(event.check, pool=kept(event.check.pool) + HIDDEN))
    if not isinstance(event, PoolBuilt | CheckWashed):
        return event
    if not kept(event.pool):
        return None
    if isinstance(event, CheckWashed):
        return replace(event, pool=kept(event.pool))
    sources = [
        Source(it.reason, kept(it.dice))
        for it in event.sources
        if kept(it.dice) or not (it.dice or it == _OPPOSITION or it.reason.endswith(UPGRADED))
    ]
    return replace(event, pool=kept(event.pool), sources=(*sources, _OPPOSITION))
