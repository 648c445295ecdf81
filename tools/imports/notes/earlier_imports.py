"""What a campaign has had of a note, whether in the open, with `secret`, or as prep."""

from typing import Literal

from ..context import Imported, line
from ..iron_vault.journals import Journal
from ..iron_vault.new_beats import NewBeats, new_beats, source_name
from .outline import Session

# How a note came in. Prep is remembered apart, since it may become the record of a session.
Way = Literal["", "secret", "prep"]

_MOST_ADDED = 20  # sessions at the top of a file, since it was imported as one


def was_secret(journal: Journal, imported: Imported) -> bool:
    return imported.has_secret and new_beats(journal, imported, "secret").known


def is_open(journal: Journal, imported: Imported) -> bool:
    return new_beats(journal, imported).known


def not_yet_imported(
    journal: Journal, imported: Imported, way: Way, *, is_numbered: bool = False
) -> NewBeats:
    """A secret import leaves out what came in by any way. An open one does not look at prep."""
    own = new_beats(journal, imported, way, is_numbered=is_numbered)
    for other in ("", "secret", "prep") if way else ():
        if (
            other != way
            and (had := new_beats(journal, imported, other, is_numbered=is_numbered)).known
        ):
            own = without(own, set(map(id, had.beats)))._replace(doubt=had.doubt or own.doubt)
    return own


def without(new: NewBeats, unseen: set[int] | None) -> NewBeats:
    """Only those of its beats that are among the `unseen`, by `id`, if those are known."""
    beats = [beat for beat in new.beats if unseen is None or id(beat) in unseen]
    return new._replace(beats=beats, known=new.known or len(beats) < len(new.beats))


def as_a_whole(journal: Journal, sessions: list[Session], imported: Imported) -> NewBeats | None:
    """What is new in a file of sessions that was last imported as one, if it was."""
    names = (source_name(it.journal, "") for it in sessions)
    if not sessions[0].start or any(name in imported.by_name for name in names):
        return None
    whole = new_beats(journal, imported)
    if line(journal.name) in imported.by_name and (whole.doubt or not whole.known):
        spans = sorted((it.start, it.stop) for it in sessions)
        for _, stop in spans[: min(_MOST_ADDED, len(spans) - 1)]:
            added = range(spans[0][0], stop)
            beats, flat = (
                [b for b in it if b.line not in added] for it in (journal.beats, journal.flat)
            )
            older = new_beats(journal._replace(beats=beats, flat=flat), imported)
            if older.known and not older.doubt:
                top = [beat for beat in journal.beats if beat.line in added]
                return older._replace(beats=top + older.beats)
    return whole if whole.known else None
