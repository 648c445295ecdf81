"""The verbs that show the table as it is, or as it was at any point."""

from itertools import groupby
from typing import Annotated

from ...domain.core.errors import BadInput
from ...domain.core.field_types import CharacterField
from ...domain.core.names import suggestion
from ...domain.core.rule_data import shown as shown_rule
from ...domain.core.state import RuleValue, State
from ...domain.registry import SHIPPED_GAMES
from ...ledger.notation.deferred_fields import Deferred, Point, Someone
from ...ledger.queries.reader import Reader
from ...ledger.writes.checks import ValuePath
from ...projections import sheets
from ...projections.cycles import Cycle, cycles
from ...projections.values import Plain, all_values, no_path, shown, value_at
from ..terminal.screen import Screen, segments
from .context import Query


class LookAt(Query, frozen=True, kw_only=True):
    job = "Look"

    at: Point = ""

    def state(self, reader: Reader) -> State:
        return reader.state(reader.resolve(self.at))


def find_character(reader: Reader, word: str, at: str = "") -> int:
    who = CharacterField().parse(word, reader.scope(reader.resolve(at)))
    assert who is not None
    return who


def _gauged(line: sheets.SheetLine, most: int) -> str:
    return f"{line.text} {segments(*line.gauge, most)}".strip() if line.gauge else line.text


def _tags(sheet: sheets.Sheet) -> list[str]:
    flags = (("NPC", sheet.npc), ("secret", sheet.secret), ("retired", sheet.retired))
    return [sheet.player] * bool(sheet.player) + [word for word, on in flags if on]


def _draw_clocks(clocks: tuple[sheets.ClockFace, ...], screen: Screen) -> None:
    rows = [
        (
            it.name,
            segments(it.filled, it.size),
            f"{'?' if it.filled is None else it.filled}/{it.size}",
            "secret" if it.secret else "veiled" * it.veiled,
        )
        for it in clocks
    ]
    screen.table([""] * 4, rows)


class Status(LookAt, frozen=True):
    """Show the table at a glance, with what tables tend to forget."""

    usage = "status"
    example = "status"

    def read(self, reader: Reader) -> sheets.Status:
        return sheets.status(self.state(reader), reader.title)

    def draw(self, answer: sheets.Status, screen: Screen) -> None:
        screen.say(answer.title + f" (at {self.at})" * bool(self.at), "head")
        screen.say(answer.where)
        story = answer.story
        for label, text in (("Location", story.location), ("Goal", story.goal)):
            if text and story.phase == "scene":
                screen.say(f"{label}: {text}")
        if not answer.characters:
            screen.say("\nNo characters yet. To add one: character add NAME")
        for game in dict.fromkeys(sheet.rules for sheet in answer.characters):
            screen.say()
            self._draw_party([each for each in answer.characters if each.rules == game], screen)
        if answer.table:
            screen.say()
            screen.table(["", ""], [(line.label, _gauged(line, 12)) for line in answer.table])
        if answer.clocks:
            screen.say("\nClocks", "head")
            _draw_clocks(answer.clocks, screen)
        if answer.reminders:
            screen.say("\nReminders", "head")
            for reminder in answer.reminders:
                screen.say(f"- {reminder}", "warning", 1)

    def _draw_party(self, party: list[sheets.Sheet], screen: Screen) -> None:
        glances = [{line.label: line for line in each.lines if line.glance} for each in party]
        labels = list(dict.fromkeys(label for glance in glances for label in glance))
        rows = []
        for sheet, glance in zip(party, glances, strict=True):
            name = sheet.name + f" ({', '.join(_tags(sheet))})" * bool(_tags(sheet))
            rows.append([name, *(glance[each].text if each in glance else "" for each in labels)])
        screen.table(["", *labels], rows)


class ShowSheet(LookAt, frozen=True):
    """Show a character's whole sheet."""

    usage = "sheet WHO"
    example = "sheet mara --at scene:1"

    who: Someone

    def read(self, reader: Reader) -> sheets.Sheet:
        return sheets.sheet(self.state(reader), find_character(reader, self.who, self.at))

    def draw(self, answer: sheets.Sheet, screen: Screen) -> None:
        about = [answer.rules.title()] * bool(answer.rules) + _tags(answer)
        screen.say(answer.name + f" ({', '.join(about)})" * bool(about), "head")
        rows = [
            (section * (index == 0), line.label, _gauged(line, 24))
            for section, lines in groupby(answer.lines, lambda line: line.section)
            for index, line in enumerate(lines)
        ]
        if rows:
            screen.table([""] * 3, rows)
        else:
            screen.say("Nothing is on this sheet yet. To count something: meter add WHO NAME VALUE")


class Clocks(LookAt, frozen=True):
    """Draw every clock."""

    usage = "clocks"
    example = "clocks"

    def read(self, reader: Reader) -> tuple[sheets.ClockFace, ...]:
        return sheets.clocks(self.state(reader))

    def draw(self, answer: tuple[sheets.ClockFace, ...], screen: Screen) -> None:
        if answer:
            _draw_clocks(answer, screen)
        else:
            screen.say("There are no clocks. To start one: clock add NAME SIZE")


class Cycles(LookAt, frozen=True):
    """Show each Progeny character's breakthrough cycle, and what they may still claim."""

    usage = "cycles"
    example = "cycles"

    def read(self, reader: Reader) -> list[Cycle]:
        return cycles(self.state(reader))

    def draw(self, answer: list[Cycle], screen: Screen) -> None:
        if not answer:
            screen.say("No player has a Progeny character, so there are no breakthrough cycles.")
            return
        rows = [
            (
                it.name,
                str(it.number),
                f"{it.talents}/{it.talents_max} {segments(it.talents, it.talents_max)}",
                f"{it.capacity}/{it.capacity_max} {segments(it.capacity, it.capacity_max)}",
                "\n".join(
                    ["(has claimed in this scene)"] * it.claimed_this_scene
                    + [*it.may_claim, *(f"owed: {each}" for each in it.owed)]
                ),
            )
            for it in answer
        ]
        screen.table(["", "Cycle", "Talents", "Capacity", "May still claim"], rows)


class Get(LookAt, frozen=True):
    """Print the bare value at a path or, with no path, every path and its value."""

    usage = "get [PATH]"
    example = "get table.phase"

    path: ValuePath = ""

    def read(self, reader: Reader) -> Plain | dict[str, Plain]:
        state = self.state(reader)
        if not self.path:
            return all_values(state)
        if (value := value_at(state, self.path)) is None:
            raise no_path(state, self.path)
        return value

    def draw(self, answer: Plain | dict[str, Plain], screen: Screen) -> None:
        if isinstance(answer, dict):
            screen.plain(f"{path} {shown(value)}" for path, value in answer.items())
        else:
            screen.plain([shown(answer)])


class ShowRules(LookAt, frozen=True):
    """List the rules in force, or those whose key starts so, and mark the house rules."""

    usage = "rules show [KEY]"
    example = "rules show"

    key: Annotated[str, Deferred(lambda scope: list(scope.state.rules))] = ""

    def read(self, reader: Reader) -> dict[str, RuleValue]:
        state = self.state(reader)
        rules = {f"{game}.{k}": v for game, data in state.rules.items() for k, v in data.items()}
        found = {key: value for key, value in rules.items() if key.startswith(self.key.lower())}
        if self.key and not found:
            hint = suggestion(self.key, [*state.rules, *rules])
            raise BadInput(f'No rule in force starts with "{self.key}".{hint}')
        return found

    def draw(self, answer: dict[str, RuleValue], screen: Screen) -> None:
        if not answer:
            screen.say("No game is enabled. To enable one: rules add GAME")
            return
        rows = []
        for path, value in answer.items():
            game, _, key = path.partition(".")
            usual = SHIPPED_GAMES[game].game.default_rules.get(key)
            note = "added" if usual is None else f"house rule (usually {shown_rule(usual)})"
            rows.append((path, shown_rule(value), note * (usual != value)))
        screen.table(["Rule", "Value", ""], rows)
