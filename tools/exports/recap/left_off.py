"""Where we left off: what a player needs to know at the start of the next session."""

from collections.abc import Iterator

from ....domain.core.names import counted, sentence
from ....domain.core.ruleset import enabled_rulesets
from ....domain.core.state import Clock, Names, State
from ....domain.core.subjects import Subject
from ....projections.agenda import NEAR, Dated, agenda, threads
from ....projections.values import game_values, shown, values_of
from ....projections.values import plain as plain_value
from .chat_text import marked, plain
from .steps import recap_rules

_MOST_THREADS = 8
_MOST_CLOCKS = 5


def _place(state: State) -> str:
    story, parts = state.story, []
    where = story.location or story.scene_title
    if story.location and story.scene_title not in ("", story.location):
        where = f"{story.location} ({story.scene_title})"
    label = "Place" if story.location else "Scene"
    parts += [f"**{label}:** {plain(sentence(where))}"] if where else []
    parts += [f"**Date:** {plain(sentence(story.date))}"] if story.date else []
    if story.in_encounter:
        turns, title = state.turns, story.encounter_title
        now = f"We stopped in the middle of {f'“{title}”' if title else 'an encounter'}"
        now += f", in round {turns.round}" if turns.round else ""
        parts.append(plain(sentence(now)))
    return " ".join(parts)


def _due(it: Dated) -> str:
    due = ", ".join(filter(None, (it.due, it.when())))
    due = f"due {due}" if due and it.kind == "thread" else due
    return marked(plain(f"{it.name} ({due})" if due else it.name), secret=it.secret)


def _ahead(state: State) -> Iterator[str]:
    found = threads(state)
    yield from (f"- **Open:** {_due(it)}" for it in found[:_MOST_THREADS])
    if found[_MOST_THREADS:]:
        yield f"- And {counted(len(found) - _MOST_THREADS, 'other open thread')}."
    for it in agenda(state).coming:
        if it.kind == "occasion" and it.days_left is not None and it.days_left <= NEAR:
            yield f"- **Coming:** {_due(it)}"


def _to_go(clock: Clock) -> int:
    return clock.size - (clock.filled or 0)


def _nearly_full(state: State) -> Iterator[str]:
    """The clocks with least to go come first."""
    started = (it for it in state.clocks.values() if it.filled)
    found = sorted((it for it in started if 0 < _to_go(it) <= max(1, it.size // 3)), key=_to_go)
    for it in found[:_MOST_CLOCKS]:
        text = plain(f"{it.name}, at {it.filled} of {it.size}")
        yield marked(f"- **Nearly full:** {text}", secret=it.secret or it.veiled)
    if rest := found[_MOST_CLOCKS:]:
        text = f"- And {counted(len(rest), 'other nearly full clock')}."
        yield marked(text, secret=any(it.secret or it.veiled for it in rest))


def _troubles(state: State, character: Subject) -> Iterator[str]:
    rules, values = recap_rules(state, character), values_of(state, character.id)
    for harm in rules.harm:
        now, most = values.get(harm.key), values.get((*harm.key, "max"))
        if isinstance(now, int) and isinstance(most, int) and harm.falls:
            yield from [f"{harm.plural or harm.noun} {now} of {most}"] if now < most else ()
        elif isinstance(now, int) and now > 0:
            yield harm.counted(now)
    for meter in character.meters.values():
        if meter.max is not None and meter.value != meter.max and not meter.secret:
            yield f"{meter.name} {meter.value} of {meter.max}"
    yield from rules.troubles(character.sheet)
    yield from (it.name for it in character.conditions.values())


def _table(state: State) -> Iterator[str]:
    for ruleset in enabled_rulesets(state):
        values = game_values(state, ruleset.game.name)
        for key, label in ruleset.game.recap.table.items():
            if value := values.get(key):
                text = shown(plain_value(value, Names(state)))
                yield label if value is True else f"{label} {text}"


def left_off(state: State, who: int | None) -> Iterator[str]:
    """Its paragraphs. With `who`, no other character is in them."""
    yield from filter(None, [_place(state)])
    lines = [*_ahead(state), *_nearly_full(state)]
    for each in state.active():
        if not each.npc and who in (None, each.id) and (said := ", ".join(_troubles(state, each))):
            lines.append(marked(f"- **{plain(each.name)}:** {plain(said)}", secret=each.secret))
    if table := ", ".join(_table(state)):
        lines.append(f"- **The table:** {plain(table)}")
    yield from filter(None, ["\n".join(lines)])
