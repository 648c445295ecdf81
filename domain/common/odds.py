"""`odds`: the chances of a roll of ordinary dice."""

from collections.abc import Iterator
from fractions import Fraction

from msgspec import Struct

from ..core.blocks import Block, Table, heading, paragraph, percent
from ..core.field_types import Who
from ..core.reports import Report
from ..core.state import State
from .rolls import Formula, formula_for

_RARE = Fraction(1, 10_000)  # the table leaves out the totals at either end that are rarer
_MOST_ROWS = 40


class RollOdds(Struct, frozen=True):
    formula: str
    mean: Fraction
    totals: dict[int, Fraction]
    dc: int | None
    success: Fraction | None  # the chance of `dc` or more


class ShowRollOdds(Report, frozen=True):
    """Give the odds of any dice that `roll` takes. With `dc`, also the chance to succeed."""

    usage = "odds [WHO] FORMULA"
    example = "odds 4d6dl1 dc=15"
    needs_campaign = False
    recognized_by = r"(?i)(^|[-+0-9])d([0-9%]|f\b|f[kd])"

    formula: Formula = ""
    who: Who | None = None
    dc: int | None = None

    def read(self, state: State) -> RollOdds:
        from ..core.dice_odds import totals

        chances = totals(formula_for(state, self.who, self.formula)[0])
        mean = sum((total * chance for total, chance in chances.items()), Fraction())
        success = None
        if self.dc is not None:
            success = sum((p for total, p in chances.items() if total >= self.dc), Fraction())
        return RollOdds(self.formula, mean, chances, self.dc, success)

    def blocks(self, answer: RollOdds) -> Iterator[Block]:
        yield heading(f"{answer.formula}: {float(answer.mean):.2f} on average")
        if answer.success is not None:
            yield paragraph(f"{answer.dc} or more: {percent(answer.success).strip()}")
        rows, at_least = [], Fraction(1)
        for total, chance in answer.totals.items():
            if at_least >= _RARE and 1 - at_least + chance >= _RARE:
                rows.append((str(total), percent(chance), percent(at_least)))
            at_least -= chance
        step = -(-len(rows) // _MOST_ROWS)
        yield Table(["Total", "Exactly", "At least"], rows[::step])
        if len(rows[::step]) < len(answer.totals):
            yield paragraph("Some totals are left out. For all of them, add --json.")
