"""The other copy's branches and marks: which come along, and which are named as left behind."""

from collections.abc import Mapping

from ....domain.core.names import listed, slug
from ....domain.entries import Entry
from ...queries.reader import Reader
from .copies import Copies
from .tails import Tails


def left_behind(copies: Copies) -> list[str]:
    heads, shared = copies.theirs.history.heads, copies.shared
    notes = []
    if heads.published != copies.ours.history.heads.published:
        notes.append(f"Players see {heads.published} there, so that is the branch that is merged.")
    if names := [
        name
        for name, head in heads.branches.items()
        if name != heads.published and head != shared.branches.get(name)
    ]:
        notes.append(
            f"Left behind in {copies.name}: its work on {listed(names)}. To bring a branch, "
            f"pick it into {heads.published} there, and merge again."
        )
    return notes


def new_marks(
    reader: Reader, copies: Copies, tails: Tails, line: Mapping[int, Entry], notes: list[str]
) -> dict[str, int]:
    """The marks that only the other copy has made or moved."""
    ours = {slug(name): name for name in (*reader.marks, *reader.branches)}
    shared, new = copies.shared, {}
    for name, their_number in copies.theirs.history.heads.marks.items():
        number, own = tails.our_number(their_number), ours.get(slug(name))
        standing = number in line or number <= shared.last_number
        if not standing or number in (shared.marks.get(name), reader.marks.get(own or name)):
            continue
        if own is None or (own in shared.marks and shared.marks[own] == reader.marks[own]):
            new[own or name] = number
        else:
            notes.append(f"Left behind: its mark {name}, on #{number}. That name is taken here.")
    return new
