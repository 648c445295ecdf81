"""The one view of a state: a flat mapping of keys to values, and the paths that name them.

Keys hold ids, and names are put in last, so a rename breaks no history.
"""

from fractions import Fraction

from ..domain.common.slots import open_side
from ..domain.common.time import days_left, today
from ..domain.core.errors import BadInput
from ..domain.core.names import fold, listed, matches_any_word, slug, suggestion
from ..domain.core.ruleset import ruleset_of
from ..domain.core.state import Names, State
from ..domain.core.subjects import Subject
from ..domain.core.values import Key, Name, Ref, Value, Values

TABLE = "table"
Plain = bool | int | str | list[str | int]  # a value as JSON and the Python API give it

# One entry's "after" is the next one's "before". Holding the subject keeps its id unique.
_recent: dict[int, tuple[Subject, object, Values]] = {}


def subject_values(state: State, subject: Subject) -> Values:
    rules = state.rules.get(subject.game)
    if not ((known := _recent.get(id(subject))) and known[1] is rules):
        if len(_recent) > 1000:
            _recent.clear()
        known = _recent[id(subject)] = subject, rules, _own_values(state, subject)
    left = days_left(state, subject) if subject.due else None
    return known[2] if left is None else {**known[2], ("days-left",): left}


def _own_values(state: State, subject: Subject) -> Values:
    values: Values = {("name",): subject.name}
    if subject.is_character:
        values["npc",] = subject.npc
        values["onstage",] = not subject.offstage
        values["conditions",] = tuple(each.name for each in subject.conditions.values())
    else:
        values["kind",] = subject.kind
    values["retired",] = subject.retired
    for word in ("secret", "veiled", "player", "status", "due"):
        if value := getattr(subject, word):
            values[word,] = value
    if subject.links:
        links = tuple(map(Ref, subject.links))
        values |= {("in",): links[0]} if subject.kind == "place" else {("about",): links}
    values |= _lore_values(subject)
    if subject.game:
        ruleset = ruleset_of(state, subject.game)
        values["rules",] = subject.game
        values |= ruleset.sheet_values(subject, subject.sheet, ruleset.game.rules(state))
    for key, meter in subject.meters.items():
        for part, number in (((), meter.value), (("min",), meter.min), (("max",), meter.max)):
            if number is not None:
                values["meter", Name(key), *part] = number
    for number, item in subject.items.items():
        values["gear", number, "equipped"] = item.equipped
        values["gear", number, "count"] = item.count
    return values


def _lore_values(subject: Subject) -> Values:
    """The truth under `description` and `fact`, and under `cover` what players see instead."""
    told, hidden = subject.lore, subject.secret_lore
    values: Values = {("fact", Name(k)): text for k, text in (told.facts | hidden.facts).items()}
    values |= {("cover", Name(k)): text for k, text in told.facts.items() if k in hidden.facts}
    if description := hidden.description or told.description:
        values["description",] = description
    if hidden.description and told.description:
        values["cover", Name("description")] = told.description
    return values


def story_values(state: State) -> Values:
    story = state.story
    values: Values = {("phase",): story.phase, ("scene",): story.scene}
    values["session",] = story.session
    values["encounter",] = story.in_encounter
    if story.date:
        values["date",] = story.date
    if state.calendar:
        values["calendar",] = state.calendar.name
        if (date := today(state)) and (weekday := state.calendar.weekday(date)):
            values["weekday",] = weekday
    return values


def turn_values(state: State) -> Values:
    turns, values = state.turns, Values()
    if turns.round:
        sides = tuple(slot.side for slot in turns.slots)
        values["initiative",] = sides or tuple(map(Ref, turns.order))
        values["round",] = turns.round
    if turns.up is not None:
        values["turn",] = Ref(turns.up)
    elif side := open_side(turns):
        values["turn",] = side
    return values


def roll_values(state: State) -> Values:
    roll, values = state.roll, Values()
    if roll.total is not None:
        values["roll", "total"] = roll.total
    if roll.outcome:
        values["roll", "outcome"] = roll.outcome
    return values


def clock_values(state: State, number: int) -> Values:
    clock = state.clocks.get(number)
    if clock is None:
        return {}
    values: Values = {} if clock.filled is None else {("clock", number): clock.filled}
    values["clock", number, "max"] = clock.size
    return values


def game_values(state: State, game: str) -> Values:
    if game not in state.rules:
        return {}
    ruleset = ruleset_of(state, game)
    return ruleset.table_values(ruleset.game.table(state), ruleset.game.rules(state))


def values_of(state: State, owner: str | int) -> Values:
    """The values below `table`, or below one subject."""
    if isinstance(owner, int):
        subject = state.subjects.get(owner)
        return subject_values(state, subject) if subject else {}
    values = story_values(state) | turn_values(state) | roll_values(state)
    for number in state.clocks:
        values |= clock_values(state, number)
    for game in state.rules:
        values |= game_values(state, game)
    return values


def all_values(state: State) -> dict[str, Plain]:
    """Every value by its path, sorted."""
    names = Names(state)
    owners: list[str | int] = [TABLE, *state.subjects]
    found = {
        path_of((owner, *key), names): plain(value, names)
        for owner in owners
        for key, value in values_of(state, owner).items()
    }
    return dict(sorted(found.items()))


def path_of(key: Key, names: Names) -> str:
    return ".".join(slug(names(part)) if isinstance(part, int) else part for part in key)


def plain(value: Value, names: Names) -> Plain:
    if isinstance(value, bool | int):
        return value
    if isinstance(value, tuple):
        return [names(each.id) if isinstance(each, Ref) else each for each in value]
    if isinstance(value, Fraction) and value.denominator == 1:
        return int(value)
    return names(value.id) if isinstance(value, Ref) else str(value)


def shown(value: Plain | None) -> str:
    """A value as it prints, and as `expect` takes it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = ",".join(map(str, value)) if isinstance(value, list) else value
    return "none" if text in (None, "") else str(text)


def find_key(state: State, path: str) -> Key | None:
    """The key that a path names, if there is one. Its names may be cut to a unique prefix."""
    first, *rest = map(slug, path.split("."))
    owners: dict[str | int, str] = {each.id: each.name for each in state.subjects.matching(first)}
    if (owner := TABLE if first == TABLE else _one(first, owners, path)) is None:
        return None
    names = Names(state)
    keys = [key for key in values_of(state, owner) if len(key) == len(rest)]
    for index, word in enumerate(rest):
        parts = {key[index] for key in keys}
        named = {p: names(p) if isinstance(p, int) else p for p in parts if type(p) is not str}
        part = word if word in parts else _one(word, named, path)
        keys = [key for key in keys if key[index] == part]
    return (owner, *keys[0]) if keys else None


def _one(word: str, names: dict[str | int, str], path: str) -> str | int | None:
    found = matches_any_word(word, names)
    if len(found) > 1:
        choices = listed(sorted(names[each] for each in found), "or")
        raise BadInput(f'In {path}, "{word}" could be {choices}.')
    return found[0] if found else None


def value_at(state: State, path: str) -> Plain | None:
    key = find_key(state, path)
    return None if key is None else plain(values_of(state, key[0])[key[1:]], Names(state))


def no_path(state: State, path: str) -> BadInput:
    hint = suggestion(
        fold(path).replace(".", "/"), (p.replace(".", "/") for p in all_values(state))
    )
    hint = hint.replace("/", ".") or " To list them: get"
    return BadInput(f'There is no path "{path[:80]}".{hint}')
