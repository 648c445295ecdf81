"""`status`: the table at a glance."""

from ...ledger.queries.reader import Reader
from ...projections import sheets
from ..terminal.screen import Screen
from .base import LookAt
from .clocks import draw_clocks
from .sheet import gauged, sheet_tags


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
            screen.table(["", ""], [(line.label, gauged(line, 12)) for line in answer.table])
        if answer.clocks:
            screen.say("\nClocks", "head")
            draw_clocks(answer.clocks, screen)
        if answer.reminders:
            screen.say("\nReminders", "head")
            for reminder in answer.reminders:
                screen.say(f"- {reminder}", "warning", 1)

    def _draw_party(self, party: list[sheets.Sheet], screen: Screen) -> None:
        glances = [{line.label: line for line in each.lines if line.glance} for each in party]
        labels = list(dict.fromkeys(label for glance in glances for label in glance))
        rows = []
        for sheet, glance in zip(party, glances, strict=True):
            name = sheet.name + f" ({', '.join(sheet_tags(sheet))})" * bool(sheet_tags(sheet))
            rows.append([name, *(glance[each].text if each in glance else "" for each in labels)])
        screen.table(["", *labels], rows)
