"""What a character used for a move last time, such as a weapon's damage, read from the log."""

from itertools import islice

from ...domain.core.names import without_number
from ...domain.core.subjects import Subject
from ...domain.core.trays import Tray
from ...domain.core.verbs import tag_of
from ...domain.game_files.make_move import MakeMove
from ...domain.notation.usages import Usage
from .dry_runs import DryRuns
from .form_choices import Values

_LOOKS_BACK = 500  # entries, which is a few evenings


def last_use(tray: Tray, form: Usage, given: Values, dry_runs: DryRuns) -> Values:
    """Values for the tray's `kept` fields. An NPC who has none takes those of another copy."""
    cast = dry_runs.state.subjects
    if given.keys() >= set(tray.kept) or not (who := cast.named(given.get("who", ""))):
        return {}
    of_a_copy: Values = {}
    for _, entry in islice(dry_runs.reader.backwards(), _LOOKS_BACK):
        made = entry.command
        if not isinstance(made, MakeMove) or f"{made.game}.{made.move}" != tag_of(form.verb):
            continue
        used = {key: str(it) for key, it in made.arguments.items() if key in tray.kept}
        if used and who.id in made.who:
            return used
        if not of_a_copy and any(_are_copies(who, cast[other]) for other in made.who):
            of_a_copy = used
    return of_a_copy


def _are_copies(one: Subject, other: Subject) -> bool:
    return one.npc and other.npc and without_number(one.name) == without_number(other.name)
