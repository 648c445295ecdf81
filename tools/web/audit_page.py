"""The Audit page."""

from ..verbs.audit import Audit
from .drawing import draw_page
from .paging import LONGEST_LIST
from .points import is_long
from .served_campaign import Visit
from .subject_links import names_in


def audit(visit: Visit) -> str:
    visit.check(Audit)
    archive = visit.archive
    with archive.reading() as reader:
        found, names = archive.audit(reader), names_in(reader.state())
        return draw_page(
            "audit.html",
            visit,
            reader,
            audit=found,
            names=names,
            most=LONGEST_LIST,
            live=not is_long(reader),
        )
