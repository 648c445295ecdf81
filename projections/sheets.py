"""Sheets, clocks and the table at a glance, laid out for any front end."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from ..domain.core.names import slug
from ..domain.core.ruleset import ruleset_of
from ..domain.core.state import Names, State, Story
from ..domain.core.subjects import Character
from ..domain.core.values import Name, Stat
from .values import TABLE, path_of


class SheetLine(Struct, frozen=True):
    section: str
    label: str
    text: str
    path: str  # for `get` and `why`; empty if the line shows no one value
    gauge: tuple[int, int] | None  # filled, out of
    glance: bool


class CardLine(SheetLine, frozen=True):
    """A line with the parts that a card draws separately."""

    figure: str  # the text without its note
    note: str
    in_heading: bool


class Sheet(Struct, frozen=True):
    name: str
    player: str
    rules: str
    npc: bool
    secret: bool
    retired: bool
    lines: tuple[SheetLine, ...]


class ClockFace(Struct, frozen=True):
    name: str
    path: str
    size: int
    filled: int | None  # None where players look at a veiled clock
    veiled: bool
    secret: bool


class Status(Struct, frozen=True):
    title: str
    where: str
    story: Story
    characters: tuple[Sheet, ...]
    table: tuple[SheetLine, ...]
    clocks: tuple[ClockFace, ...]
    reminders: tuple[str, ...]


def _lines(
    state: State, owner: str | int, stats: Iterable[Stat], cards: bool
) -> tuple[SheetLine, ...]:
    names = Names(state)

    def line(stat: Stat) -> SheetLine:
        text = f"{stat.text} ({stat.note})" if stat.note else stat.text
        path = path_of((owner, *stat.key), names) if stat.key else ""
        parts = stat.section, stat.label, text, path, stat.gauge, stat.glance
        return (
            CardLine(*parts, stat.text, stat.note, stat.in_heading) if cards else SheetLine(*parts)
        )

    return tuple(map(line, stats))


def _stats(state: State, character: Character) -> Iterator[Stat]:
    if character.game:
        ruleset = ruleset_of(state, character.game)
        yield from ruleset.sheet_stats(character, character.sheet, ruleset.game.rules(state))
    for key, meter in character.meters.items():
        text, gauge = str(meter.value), None
        if meter.max is not None:
            text += f"/{meter.max}"
            gauge = (meter.value, meter.max) if not meter.min and meter.value >= 0 else None
        yield Stat("Meters", meter.name, text, ("meter", Name(key)), gauge, glance=True)
    if not character.game:
        for number, item in character.items.items():
            text = "equipped" if item.equipped else "put away"
            yield Stat("Gear", item.name, text, ("gear", number, "equipped"))


def sheet(state: State, who: int, *, cards: bool = False) -> Sheet:
    it = state.subjects[who]
    lines = _lines(state, who, _stats(state, it), cards)
    return Sheet(it.name, it.player, it.game, it.npc, it.secret, it.retired, lines)


def clocks(state: State) -> tuple[ClockFace, ...]:
    return tuple(
        ClockFace(
            it.name, f"{TABLE}.clock.{slug(it.name)}", it.size, it.filled, it.veiled, it.secret
        )
        for _, it in sorted(state.clocks.items())
    )


def table_lines(state: State, *, cards: bool = False) -> tuple[SheetLine, ...]:
    stats = (stat for game in state.rules for stat in ruleset_of(state, game).table_stats(state))
    return _lines(state, TABLE, stats, cards)


def reminders(state: State) -> tuple[str, ...]:
    return tuple(text for game in state.rules for text in ruleset_of(state, game).reminders(state))


def where(story: Story) -> str:
    """`Session 3: Low tide · Scene 7: The docks · 14 Harvest 1492`."""
    parts = []
    if story.session:
        title = f": {story.session_title}" * bool(story.session_title)
        parts.append(f"Session {story.session}{title}" + " (ended)" * (not story.in_session))
    if story.phase == "scene":
        parts.append(f"Scene {story.scene}" + f": {story.scene_title}" * bool(story.scene_title))
    elif story.phase != "between":
        parts.append(story.phase.title())
    else:
        parts.append("Between scenes" if story.scene else "No scene yet")
    if story.in_encounter:
        parts.append("Encounter" + f": {story.encounter_title}" * bool(story.encounter_title))
    return " · ".join([*parts, *filter(None, [story.date])])


def status(state: State, title: str, *, cards: bool = False) -> Status:
    """The table now: players' characters first, then NPCs."""
    cast = sorted(state.active(), key=lambda each: (each.npc, each.id))
    return Status(
        title,
        where(state.story),
        state.story,
        tuple(sheet(state, each.id, cards=cards) for each in cast),
        table_lines(state, cards=cards),
        clocks(state),
        reminders(state),
    )
