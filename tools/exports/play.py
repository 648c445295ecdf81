"""The line as a script with its dice, which rebuilds the same state in a new campaign."""

from collections.abc import Iterator

from ...domain.common.house_rules import RulesAdded
from ...domain.common.pins import ChooseForRecap
from ...domain.common.reveals import Reveal
from ...domain.common.upgrades import RulesUpgraded, held_back
from ...domain.core import rule_data
from ...domain.core.dice import Dice
from ...domain.core.errors import BadInput, Refusal
from ...domain.core.names import slug
from ...domain.core.ruleset import ruleset_of
from ...domain.engine import decide
from ...domain.entries import Entry
from ...domain.notation.tokens import quote
from ...ledger.queries.entry_notation import command_line
from ...ledger.queries.reader import Reader
from ...ledger.writes.scripts import script_line
from ...projections.narration import Step, sentences
from ...projections.players import Withheld
from .source import ExportSource, Filters

_WHOLE = "To rebuild it: campaign init NEW.campaign, then campaign -c NEW.campaign run THIS.play"
_EXTRACT = "This is an extract: it runs only on a campaign that holds what came before."
_LACKS = (
    "This is no backup. It lacks the GM's secrets, so what it rebuilds may differ from the",
    'table. An entry that rests on a secret is only described, in a comment marked "Left out".',
)


def _pointed_at(entry: Entry) -> int:
    """The entry that this one reveals, pins or omits by its number, or 0."""
    command = entry.command
    if isinstance(command, ChooseForRecap):
        return command.point
    return command.what[1] if isinstance(command, Reveal) and command.what[0] == "entry" else 0


def _left_out(step: Step) -> str:
    lines = [f"Left out: {sentences(step)}", *step.entry.command.story.splitlines()]
    return "\n".join(f"# {each}" for line in lines for each in line.splitlines())


class _Script:
    """A rebuild numbers entries afresh, so an entry that a later one points at gets a mark."""

    def __init__(self, reader: Reader) -> None:
        taken = set(map(slug, reader.marks))
        self._marks: dict[int, list[str]] = {}
        for number in filter(None, map(_pointed_at, reader.entries())):
            name = f"entry-{number}"
            while name in taken:
                name += "x"
            self._marks[number] = [name]
        for name, number in reader.marks.items():
            self._marks.setdefault(number, []).append(name)
        self._marked: set[int] = set()

    def lines(self, step: Step, line: str) -> str:
        """An entry's command `line` with all that goes with it. An empty one is only described."""
        number = step.entry.number
        if other := _pointed_at(step.entry):
            known = other in self._marked
            line = line.replace(str(other), self._marks[other][0], 1) if known else ""
        lines = [script_line(line) or _left_out(step), *_older_rules(step)]
        if line and number in self._marks:
            self._marked.add(number)
            lines += [f"mark {quote(name)}" for name in self._marks[number]]
        return "\n".join(lines)


def _older_rules(step: Step) -> Iterator[str]:
    """Lines that keep a rebuild to the campaign's rules, which `rules add` may have outgrown."""
    for event in step.entry.events:
        if isinstance(event, RulesAdded):
            today = ruleset_of(step.after, event.game).game.default_rules
            settings = held_back(step.after, event.game, today)
        elif isinstance(event, RulesUpgraded):
            settings = {key: event.rules[key] for key in event.changed}
        else:
            continue
        for key, value in settings.items():
            if value is not None:
                yield f"rules set {event.game}.{key} {quote(rule_data.shown(value))}"


def _for_the_gm(source: ExportSource) -> Iterator[tuple[Step, str]]:
    script = _Script(source.reader)
    for step in source.timeline.steps():
        yield step, script.lines(step, command_line(step, dice=True))


def _for_players(source: ExportSource) -> Iterator[tuple[Step, str]]:
    """Each command is tried on what the script has rebuilt so far, so the script always runs."""
    script = _Script(source.reader)
    rebuilt = source.reader.games.with_files({}).empty_state()
    for step in source.reader.steps():
        entry, before, line = step.entry, rebuilt, ""
        if not isinstance(entry.command, Withheld):
            try:
                dice = Dice(recorded=entry.dice)
                chosen = entry.events if isinstance(entry.command, ChooseForRecap) else ()
                rebuilt = decide(before, entry.command, dice, entry.number, recorded=chosen).state
                line = command_line(step._replace(before=before), dice=True)
            except (Refusal, BadInput):
                pass
        if any(source.timeline.selection.of([step])):
            yield step, script.lines(step, line)


def write(reader: Reader, filters: Filters) -> Iterator[str]:
    source = ExportSource(reader, filters)
    top = [source.warning(), f"{source.title}: {source.extent}", f"Seal: {reader.seal}"]
    top.append(_EXTRACT if source.filtered else _WHOLE)
    if reader.players:
        top += _LACKS
    yield "".join(f"# {line}\n" for line in top if line) + "\n"
    for step, text in _for_players(source) if reader.players else _for_the_gm(source):
        old, new = step.before.story, step.after.story
        same_scene = (old.session, old.scene) == (new.session, new.scene)
        yield f"{text}\n" if same_scene else f"\n{text}\n"
