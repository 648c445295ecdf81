"""The last session in a page to paste into chat."""

from collections.abc import Iterator

from ...domain.core.names import counted, listed
from ...domain.core.state import State
from ...domain.core.subjects import Character
from ...ledger.queries.reader import Reader
from ...projections.agenda import threads
from ...projections.changes import Change, change, differences
from ...projections.values import TABLE
from .highlights import Moment, best, moments
from .markdown import banner, escaped
from .source import ExportSource, Filters
from .text import arrows

_MOST_MOMENTS = 18
_MOST_SCENES = 8  # with more, a scene is named only above a moment of its own
_MOST_NPCS = 6
_MOST_THREADS = 6


def _last_session(reader: Reader) -> str:
    """The last in which something has happened, since the next may have been started."""
    number = reader.state().story.session
    if number > 1 and reader.latest(1)[0].before.story.session < number:
        number -= 1
    return str(number) if number else ""


def _moment_line(moment: Moment) -> str:
    story = f"*{escaped(moment.story)}*" if moment.story else ""
    lead = escaped(moment.text) or (f"{escaped(moment.about)}:" if moment.about else "")
    return (
        " ".join(filter(None, ["-", lead, story, "**(secret)**" if moment.secret else ""])) + "\n"
    )


def _said(it: Change) -> str:
    if not isinstance(it.after, list):
        return arrows(str(it))
    old = it.before if isinstance(it.before, list) else []
    signed = [f"+{each}" for each in it.after if each not in old]
    signed += [f"−{each}" for each in old if each not in it.after]
    return f"{it.label} {', '.join(signed)}" if signed else arrows(str(it))


def _changed(before: State, after: State, owner: str | int) -> list[str]:
    found = (change(each, before, after) for each in differences(before, after, owner))
    return [_said(each) for each in found if not each.minor]


def _sheet_changes(before: State, after: State, now: Character) -> list[str]:
    was = before.subjects.get(now.id)
    said = ["joins" if now.is_character else "is new"] if was is None else []
    said += ["retires"] if now.retired and not (was and was.retired) else []
    said += _changed(before, after, now.id)
    if was:
        if was.name != now.name:
            said.append(f"was {was.name}")
        for verb, has, lacks in (("gains", now, was), ("loses", was, now)):
            if items := [item.name for key, item in has.items.items() if key not in lacks.items]:
                said.append(f"{verb} {listed(items)}")
    return said


def _table_changes(before: State, after: State) -> list[str]:
    new = (clock for key, clock in after.clocks.items() if key not in before.clocks)
    return _changed(before, after, TABLE) + [
        f"new clock {it.name} {'?' if it.filled is None else it.filled}/{it.size}" for it in new
    ]


def _how_things_changed(source: ExportSource) -> Iterator[str]:
    timeline = source.timeline
    before, after, who = timeline.sessions[0].before, timeline.last, timeline.selection.who
    stashes = [each for each in timeline.subjects() if each.kind == "stash"]
    cast = sorted([*timeline.characters(), *stashes], key=lambda each: each.npc)
    cast = [each for each in cast if who in (None, each.id)]
    changed = [(each, said) for each in cast if (said := _sheet_changes(before, after, each))]
    shown = sum(not each.npc for each, _ in changed) + _MOST_NPCS
    rows = [
        (f"{each.name} (secret)" if each.secret else each.name, said)
        for each, said in changed[:shown]
    ]
    if who is None and (said := _table_changes(before, after)):
        rows.append(("The table", said))
    if rows:
        yield "\n**How things changed**\n"
    yield from (f"- **{escaped(name)}:** {escaped(' · '.join(said))}\n" for name, said in rows)
    if changed[shown:]:
        yield f"- And {counted(len(changed) - shown, 'other NPC')}.\n"


def _open_threads(state: State) -> Iterator[str]:
    if found := threads(state):
        yield "\n**Still open**\n"
    for it in found[:_MOST_THREADS]:
        due = ", ".join(filter(None, (it.due, it.when())))
        line = f"{it.name} (due {due})" if due else it.name
        yield f"- {escaped(line)}{' **(secret)**' if it.secret else ''}\n"
    if found[_MOST_THREADS:]:
        yield f"- And {counted(len(found) - _MOST_THREADS, 'other thread')}.\n"


def write(reader: Reader, filters: Filters) -> Iterator[str]:
    if not (filters.session or filters.scene):
        filters = filters._replace(session=_last_session(reader))
    source = ExportSource(reader, filters)
    timeline, sessions = source.timeline, source.timeline.sessions
    one = sessions[0] if len(sessions) == 1 and sessions[0].number else None
    title = source.title + (f" · {one.heading}" if one else "")
    warning = source.warning(sheets=any(it.secret for it in threads(timeline.last)))
    yield f"{banner(warning)}## {escaped(title)}\n"
    yield escaped((f"{one.day} · " if one else "") + source.extent) + "\n"
    scenes = [(scene, list(moments(steps))) for _, scene, steps in timeline.walk()]
    found = [moment for _, own in scenes for moment in own]
    chosen = set(best(found, _MOST_MOMENTS))
    for scene, own in scenes:
        lines = [_moment_line(moment) for moment in own if moment in chosen]
        if scene.kind and (lines or len(scenes) <= _MOST_SCENES):
            yield f"\n**{escaped(scene.heading)}**\n"
        elif lines:
            yield "\n"
        yield from lines
    if left := len(found) - len(chosen):
        yield f"\nAnd {counted(left, 'more moment')}, in the full chronicle.\n"
    if sessions:
        yield from _how_things_changed(source)
        yield from _open_threads(timeline.last)
    yield f"\nSeal: `{reader.seal}`\n"
