"""Which beats of a journal a campaign has not had yet.

A journal's source entry holds a digest of all its beats, then one for each of the last few. The
first finds a journal that is the same or has grown, and the rest find the place in an edited one.
"""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby
from typing import NamedTuple

from ..context import Imported, digest, line
from .beats import Beat
from .journals import Journal

_ENDING = 12  # beats


class NewBeats(NamedTuple):
    beats: list[Beat]  # that are new
    digests: list[str]
    known: bool  # some of it was imported before
    doubt: str = ""


def source_name(journal: Journal, way: str) -> str:
    return f"{line(journal.name, 180)} ({way})" if way else line(journal.name)


def new_beats(
    journal: Journal, imported: Imported, way: str = "", *, is_numbered: bool = False
) -> NewBeats:
    """Each `way` of importing has a memory of its own. A numbered session is surer of its name."""
    beats = journal.flat
    each = [digest([beat.said]) for beat in beats]
    so_far = list(accumulate(each, lambda *pair: digest(pair), initial=way))
    digests = [so_far[-1], *each[-_ENDING:]]
    namesakes = imported.by_name.get(source_name(journal, way), [])
    own, any_name = {source.digests[0] for source in namesakes}, imported.first_digests
    had = max(
        count
        for count, whole in enumerate(so_far)
        # Under another name, a few lines in common are only a template.
        if not count or whole in (any_name if count == len(beats) or count > _ENDING else own)
    )
    starts = set(so_far)
    for source in reversed(namesakes if had < len(beats) else []):
        if source.digests[0] in starts:
            break
        if source.digests[0] in imported.claimed:  # by a namesake in another folder
            continue
        places = _after(source.digests[1:], each, is_numbered=is_numbered)
        if places is not None:
            new = _beats_at(journal, set(places))
            taken = f"Only what is new from line {new[0].line} on" if new else "None of it"
            doubt = f"This was edited since its import. {taken} is taken; for the rest, use amend."
            return NewBeats(new, digests, True, doubt)
    doubt = "Another journal of this name was imported before. This one is taken as a new one."
    new = _beats_at(journal, range(had, len(beats)))
    return NewBeats(new, digests, bool(had), doubt if namesakes and not had else "")


def _beats_at(journal: Journal, places: Collection[int]) -> list[Beat]:
    """The beats that stand where these beats of the flat reading do."""
    starts = _positions(journal.flat)
    pairs = zip(journal.beats, _positions(journal.beats), strict=True)
    return [beat for beat, at in pairs if max(0, bisect_right(starts, at) - 1) in places]


def _positions(beats: list[Beat]) -> list[tuple[int, int]]:
    """Each beat's line, and its place among the beats of that line."""
    lines = groupby(beat.line for beat in beats)
    return [(number, place) for number, same in lines for place, _ in enumerate(same)]


def _after(ending: Sequence[str], each: list[str], *, is_numbered: bool) -> list[int] | None:
    """The places of the beats that follow an old ending; None if most of it is gone."""
    runs = SequenceMatcher(None, ending, each, autojunk=False).get_matching_blocks()[:-1]
    kept = [place for run in runs for place in range(run.b, run.b + run.size)]
    is_whole = is_numbered and len(ending) < _ENDING  # so that nothing before it can be doubled
    if len(kept) * 2 <= (0 if is_whole else len(ending)):
        return None
    # A closing line that has moved down must not hide what was written above it.
    longest = max(runs, key=lambda run: run.size)
    end = max(place for place in kept if place < longest.b - longest.a + len(ending))
    places = [place for place in range(end + 1, len(each)) if place not in kept]
    # As many last lines as before, in other words, are the same lines corrected.
    return [] if len(places) == len(ending) - runs[-1].a - runs[-1].size else places
