"""Everyone on file, for the GM: to bring on stage, send off, copy, or bring back."""

from ...domain.common.stage import Onstage
from ...domain.core.names import without_number
from .drawing import draw
from .served_campaign import Visit


def cast_list(visit: Visit) -> str:
    visit.check(Onstage)
    with visit.ledger.reading() as reader:
        everyone = reader.state().subjects.of_kind("character")
    cast = sorted(everyone, key=lambda it: (not it.npc, it.name.casefold()))
    # Copies of "Raider 2" carry on from the other raiders.
    stems = {it.id: without_number(it.name) for it in everyone}
    return draw("cast_list.html", cast=cast, stems=stems)
