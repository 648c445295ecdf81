"""Sheets, clocks and the table at a glance, laid out for any front end."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from ..domain.common.items import item_stats
from ..domain.common.lore import fact_label
from ..domain.common.turn_events import game_turn_events
from ..domain.common.turn_order import turn_stats
from ..domain.core.ids import age
from ..domain.core.names import slug
from ..domain.core.ruleset import enabled_rulesets, ruleset_of
from ..domain.core.state import Names, State, Story
from ..domain.core.subjects import Condition, Subject
from ..domain.core.values import Name, Stat
from .agenda import date_reminders
from .values import TABLE, path_of, values_of


class SheetLine(Struct, frozen=True):
    section: str
    label: str
    text: str
    path: str  # for `get` and `why`; empty if the line shows no one value
    gauge: tuple[int, int] | None  # filled, out of
    glance: bool
    story: str  # an item's


class CardLine(SheetLine, frozen=True):
    """A line with the parts that a card draws separately."""

    figure: str  # the text without its note
    note: str
    in_heading: bool
    main: bool


class Sheet(Struct, frozen=True):
    name: str
    player: str
    rules: str
    npc: bool
    secret: bool
    retired: bool
    lines: tuple[SheetLine, ...]
    kind: str = "character"
    veiled: bool = False
    onstage: bool = True
    description: str = ""


class ClockFace(Struct, frozen=True):
    name: str
    path: str
    size: int
    filled: int | None  # None where players look at a veiled clock
    veiled: bool
    secret: bool
    owner: str  # the subject that it is for, if any


class Status(Struct, frozen=True):
    title: str
    where: str
    story: Story
    characters: tuple[Sheet, ...]
    table: tuple[SheetLine, ...]
    clocks: tuple[ClockFace, ...]
    reminders: tuple[str, ...]
    offstage: int  # how many characters are not shown


def _lines(
    state: State, owner: str | int, stats: Iterable[Stat], cards: bool, paths: bool = True
) -> tuple[SheetLine, ...]:
    names = Names(state)

    def line(stat: Stat) -> SheetLine:
        text = f"{stat.text} ({stat.note})" if stat.note else stat.text
        path = path_of((owner, *stat.key), names) if stat.key and paths else ""
        label = f"{stat.label}: {names(int(stat.key[-1]))}" if stat.towards else stat.label
        parts = stat.section, label, text, path, stat.gauge, stat.glance, stat.story
        if cards:
            return CardLine(*parts, stat.text, stat.note, stat.in_heading, stat.main)
        return SheetLine(*parts)

    return tuple(map(line, stats))


def _game_stats(state: State, character: Subject) -> Iterator[Stat]:
    ruleset, values = ruleset_of(state, character.game), values_of(state, character.id)
    for stat in ruleset.sheet_stats(character, character.sheet, ruleset.game.rules(state)):
        value = values.get(stat.key)
        empty = type(value) is int and stat.text == "0" and not stat.glance
        if not (character.npc and empty):
            yield stat


def _condition_stats(state: State, character: Subject) -> Iterator[Stat]:
    def lasting(it: Condition) -> str:
        if it.round is None:
            return f"{it.name} (until the {it.until} ends)" if it.until else it.name
        ends = it.round - state.turns.elapsed + state.turns.round
        return f"{it.name} (until round {ends})"

    if character.conditions:
        text = ", ".join(map(lasting, character.conditions.values()))
        yield Stat("Conditions", "Conditions", text, ("conditions",), glance=True)


def _meter_stats(subject: Subject) -> Iterator[Stat]:
    for key, meter in subject.meters.items():
        text, gauge = str(meter.value), None
        if meter.max is not None:
            text += f"/{meter.max}"
            gauge = (meter.value, meter.max) if not meter.min and meter.value >= 0 else None
        note = "secret" if meter.secret else ""
        yield Stat("Meters", meter.name, text, ("meter", Name(key)), gauge, glance=True, note=note)


def _with_stack(state: State, subject: Subject, stat: Stat) -> Stat:
    """An item's line with its count and its story."""
    kind, number = (*stat.key, "", "")[:2]
    if kind != "gear" or not isinstance(number, int):
        return stat
    item, hidden = subject.items[number], state.secret_stories.get(number)
    story = f"(secret) {hidden}" if hidden else item.story
    if not subject.is_character:
        return stat._replace(text=f"×{item.count}", key=("gear", number, "count"), story=story)
    parts = (f"×{item.count}" if item.count > 1 else "", stat.text)
    return stat._replace(text=", ".join(filter(None, parts)), story=story)


def _fact_stats(subject: Subject) -> Iterator[Stat]:
    told, hidden = subject.lore.facts, subject.secret_lore.facts
    for key, text in (told | hidden).items():
        if key in hidden:
            text += f" (secret; players see: {told[key]})" if key in told else " (secret)"
        label = fact_label(key)
        yield Stat("Facts", label[0].upper() + label[1:], text, ("fact", Name(key)))
    if text := subject.secret_lore.description:
        yield Stat("Facts", "In truth", f"{text} (secret)", ("description",))


def _stats(state: State, subject: Subject) -> Iterator[Stat]:
    yield from _game_stats(state, subject) if subject.game else ()
    yield from _meter_stats(subject)
    yield from _condition_stats(state, subject)
    yield from () if subject.game else item_stats(subject)
    yield from _fact_stats(subject)


def sheet(state: State, who: int, *, cards: bool = False, paths: bool = True) -> Sheet:
    """Naming the lines' paths is most of the work, so a reader that needs none can say so."""
    it = state.subjects[who]
    stats = (_with_stack(state, it, stat) for stat in _stats(state, it))
    lines = _lines(state, who, stats, cards, paths)
    return Sheet(
        *(it.name, it.player, it.game, it.npc, it.secret, it.retired, lines),
        kind=it.kind,
        veiled=it.veiled,
        onstage=not it.offstage,
        description=it.lore.description,
    )


def clocks(state: State) -> tuple[ClockFace, ...]:
    return tuple(
        ClockFace(
            *(it.name, f"{TABLE}.clock.{slug(it.name)}", it.size, it.filled, it.veiled, it.secret),
            owner="" if it.owner is None else state.subjects[it.owner].name,
        )
        for _, it in sorted(state.clocks.items())
    )


def table_lines(state: State, *, cards: bool = False, paths: bool = True) -> tuple[SheetLine, ...]:
    stats = [stat for ruleset in enabled_rulesets(state) for stat in ruleset.table_stats(state)]
    stats += () if game_turn_events(state) else turn_stats(state)
    return _lines(state, TABLE, stats, cards, paths)


def reminders(state: State) -> tuple[str, ...]:
    of_games = (text for ruleset in enabled_rulesets(state) for text in ruleset.reminders(state))
    return (*of_games, *date_reminders(state))


def _titled(name: str, title: str) -> str:
    return f"{name}: {title}" if title else name


def where(story: Story) -> str:
    """`Session 3: Low tide · Scene 7: The docks · 14 Harvest 1492`."""
    parts = []
    if story.session:
        session = _titled(f"Session {story.session}", story.session_title)
        parts.append(session if story.in_session else f"{session} (ended)")
    if story.phase == "scene":
        parts.append(_titled(f"Scene {story.scene}", story.scene_title))
    elif story.phase != "between":
        parts.append(story.phase.title())
    else:
        parts.append("Between scenes" if story.scene else "No scene yet")
    if story.in_encounter:
        parts.append(_titled("Encounter", story.encounter_title))
    return " · ".join([*parts, *filter(None, [story.date])])


def status(state: State, title: str, *, cards: bool = False) -> Status:
    """The table now, with those on stage: players' characters first, then NPCs."""
    cast = sorted(state.on_stage(), key=lambda each: (each.npc, age(each.id)))
    return Status(
        title,
        where(state.story),
        state.story,
        tuple(sheet(state, each.id, cards=cards) for each in cast),
        table_lines(state, cards=cards),
        clocks(state),
        reminders(state),
        len(state.subjects.active) - len(cast),
    )
