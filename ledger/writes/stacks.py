"""Following an item into another stack of the same thing, when the past has changed.

A stack has the id of the entry that began it. So a correction or a merge that changes which
`item add` came first gives the same arrows another id.
"""

from ...domain.common.giving import packed
from ...domain.common.items import item_named
from ...domain.core.commands import Command, EntryLookup
from ...domain.core.ids import renumbered
from ...domain.core.state import State
from ...domain.core.verbs import subjects_in


def restacked(
    command: Command, then: State, now: State, recall_then: EntryLookup, recall_now: EntryLookup
) -> Command:
    """A command that was decided on `then`, naming the stacks that its items are in `now`."""
    stacks: dict[int, int] = {}
    for who in subjects_in(command):
        if who not in then.subjects or who not in now.subjects:
            continue
        was, holder = then.subjects[who], now.subjects[who]
        for old in was.items.keys() - holder.items.keys():
            new = item_named(holder, was.items[old].name)
            # If no line has had both, they are namesakes from two copies, and not one stack.
            if new is None or not (recall_now(old) or recall_then(new)):
                continue
            one, other = packed(then, was, old), packed(now, holder, new)
            if (one.game, one.numbers) == (other.game, other.numbers):
                stacks.setdefault(old, new)
    return renumbered(command, lambda number: stacks.get(number, number)) if stacks else command
