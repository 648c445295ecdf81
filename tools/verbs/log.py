"""The verbs that go back over the record."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Annotated

import click
from msgspec.structs import replace

from ...domain.core.errors import BadInput
from ...domain.core.names import counted
from ...domain.registry import registry_of
from ...ledger.notation.deferred_fields import Deferred, Point, Someone
from ...ledger.queries import operations, show
from ...ledger.queries.reader import Reader
from ...ledger.writes.checks import ValuePath
from ...projections.changes import by_owner
from ...projections.narration import Narration, Step, narrate
from ...projections.prose import Line, entry_lines, number_lines
from ...projections.selection import Selection, kinds, number_range, types_of_kind
from ...projections.stats import Count, stats
from ...projections.values import shown
from ...projections.why import Why
from ..terminal.screen import Screen, local_time
from .context import Context, Query
from .status import find_character

_SCREENFUL = 30


class Review(Query, frozen=True):
    job = "Review"


class Listing(Review, frozen=True, kw_only=True):
    """A list that a terminal gets only the end of, unless it asks for more."""

    last: int | None = None
    all: bool = False

    def run(self, context: Context) -> int:
        if self.last is not None and self.last < 1:
            raise BadInput(f"--last must be 1 or more, not {self.last}.")
        if self.last or self.all or context.json or not context.out.is_terminal:
            return Query.run(self, context)
        with context.ledger.reading() as reader:
            answer = replace(self, last=_SCREENFUL + 1).read(reader)
        self.give(answer[-_SCREENFUL:], context)
        if len(answer) > _SCREENFUL:
            context.out.say(
                f"These are the last {_SCREENFUL}. For more: --last N, or --all", "notice"
            )
        return 0


class Log(Listing, frozen=True):
    """List the entries. `scene` and `session` take a number or a range, and `kind` a verb."""

    usage = "log"
    example = "log --character mara --scene 1-3"

    character: Someone = ""
    kind: Annotated[str, Deferred(lambda scope: kinds(registry_of(scope.state)))] = ""
    scene: str = ""
    session: str = ""
    text: str = ""
    at: Point = ""

    def read(self, reader: Reader) -> list[Narration]:
        end = reader.resolve(self.at)
        selection = Selection(
            find_character(reader, self.character, self.at) if self.character else None,
            types_of_kind(reader.games, self.kind) if self.kind else frozenset(),
            number_range(self.scene) if self.scene else None,
            number_range(self.session) if self.session else None,
            self.text,
        )
        steps: Iterable[Step] = selection.of(reader.steps(end))
        if self.last:
            unfiltered = selection == Selection()
            steps = reader.latest(self.last, end) if unfiltered else deque(steps, self.last)
        return [narrate(step) for step in steps]

    def draw(self, answer: list[Narration], screen: Screen) -> None:
        screen.lines(line for told in answer for line in entry_lines(told))
        if not answer:
            screen.say("There are no such entries.")


def _in_full(told: Narration) -> list[Line]:
    """An entry with every change, the minor ones too."""
    lines = [line for line in entry_lines(told) if line.role != "numbers"]
    indent = len(str(told.number)) + 3
    return lines + [Line("numbers", text, indent) for text in by_owner(told.changes)]


class Show(Review, frozen=True):
    """Show one entry in full: its command, dice, events, changes and other versions."""

    usage = "show POINT"
    example = "show scene:1"

    point: Point

    def read(self, reader: Reader) -> show.EntryDetails:
        return show.show(reader, self.point)

    def draw(self, answer: show.EntryDetails, screen: Screen) -> None:
        told = answer.entry
        screen.lines(_in_full(told))
        if not answer.standing:
            screen.say("Not on this line: it was undone or struck, or is on another.", "warning")
        corrected = ""
        if it := answer.corrected:
            corrected = f"{local_time(it.time)} by {it.by}" + f": {it.reason}" * bool(it.reason)
        during = (("session", told.session), ("scene", told.scene))
        rows = [
            ("Entered", f"{local_time(told.time)} by {told.by}"),
            ("Amended" if it and it.operation == "amend" else "Corrected", corrected),
            ("During", ", ".join(f"{noun} {count}" for noun, count in during if count)),
            ("Command", answer.command),
            ("Dice", answer.dice),
            ("Events", "\n".join(answer.events)),
        ]
        screen.say()
        screen.table(["", ""], [row for row in rows if row[1]])
        for version in answer.other_versions:
            how = "As first entered" if version.operation in ("entry", "import") else "As corrected"
            when = f"on {version.branch}, {local_time(version.time)} by {version.by}"
            screen.say(f"\n{how} {when}" + f": {version.reason}" * bool(version.reason), "head")
            screen.lines(entry_lines(version.entry, indent=1))
            screen.say(version.command, "notice", 1)


class Replay(Review, frozen=True):
    """Step through the entries with all that each changed. A terminal waits for a key."""

    usage = "replay"
    example = "replay --from scene:1"

    from_: Point = ""
    to: Point = ""
    all: bool = False

    def _told(self, reader: Reader) -> Iterator[Narration]:
        end = reader.resolve(self.to)
        start = max(0, reader.resolve(self.from_).length - 1) if self.from_ else 0
        if start > end.length:
            raise BadInput(f"{self.from_} comes after {self.to}.")
        return map(narrate, reader.steps(end, start))

    def read(self, reader: Reader) -> list[Narration]:
        return list(self._told(reader))

    def draw(self, answer: Iterable[Narration], screen: Screen) -> None:
        screen.lines(line for told in answer for line in _in_full(told))

    def run(self, context: Context) -> int:
        if context.json:
            return Query.run(self, context)
        with context.ledger.reading() as reader:
            entries = self._told(reader)
            if context.can_ask and not self.all:
                context.out.say("Any key: the next entry.  a: all the rest.  q: stop.", "notice")
                for told in entries:
                    self.draw([told], context.out)
                    if (key := click.getchar().lower()) == "a":
                        break
                    if key in ("q", "\x1b"):
                        return 0
            self.draw(entries, context.out)
        return 0


class Branches(Review, frozen=True):
    """Draw the branches, and where each forked."""

    usage = "branches"
    example = "branches"

    def read(self, reader: Reader) -> list[show.BranchInfo]:
        return show.branches(reader)

    def draw(self, answer: list[show.BranchInfo], screen: Screen) -> None:
        rows = []
        waiting = [(each, "", "") for each in answer if not each.parent]
        while waiting:
            it, twig, stem = waiting.pop()
            fork = f"#{it.forked_at}" if it.forked_at else "the start" * bool(it.parent)
            roles = ["you are here"] * it.working + ["players see this"] * it.published
            rows.append((twig + it.name, fork, f"#{it.latest}" * bool(it.latest), ", ".join(roles)))
            for index, child in enumerate(each for each in answer[::-1] if each.parent == it.name):
                joint, bar = ("├─ ", "│  ") if index else ("└─ ", "   ")
                waiting.append((child, stem + joint, stem + bar))
        screen.table(["Branch", "Forked after", "Latest", ""], rows)


class Operations(Listing, frozen=True):
    """List all that was ever done, undos, corrections and other branches included."""

    usage = "operations"
    example = "operations --last 10"

    def read(self, reader: Reader) -> list[operations.OperationSummary]:
        return operations.operations(reader, self.last)

    def draw(self, answer: list[operations.OperationSummary], screen: Screen) -> None:
        rows = [
            (
                str(it.row or ""),
                f"{local_time(it.time)} {it.by}",
                it.branch,
                it.text + f" Reason: {it.reason}" * bool(it.reason),
            )
            for it in answer
        ]
        screen.table(["Row", "When, by", "Branch", "What"], rows)


class Explain(Review, frozen=True):
    """List every entry that changed a value, with who, when, and before and after."""

    usage = "why PATH"
    example = "why table.phase"

    path: ValuePath
    at: Point = ""

    def read(self, reader: Reader) -> Why:
        return show.explain(reader, self.path, reader.resolve(self.at))

    def draw(self, answer: Why, screen: Screen) -> None:
        screen.say(f"{answer.path} is {shown(answer.value)}", "head")
        for it in answer.causes:
            scene = "after " * (it.phase != "scene") + f"scene {it.scene}"
            scene += f" ({it.scene_title})" * bool(it.scene_title)
            where = [f"session {it.session}"] * bool(it.session) + [scene] * bool(it.scene)
            indent = len(str(it.number)) + 3
            screen.say(f"#{it.number}  {it.text}")
            if it.story:
                screen.say(it.story, "story", indent)
            screen.say(f"{shown(it.before)} -> {shown(it.after)}", "numbers", indent)
            screen.say(", ".join([*where, f"{local_time(it.time)} by {it.by}"]), "notice", indent)


class Diff(Review, frozen=True):
    """Compare two points or branches: the values, and the entries that only one has."""

    usage = "diff FIRST [SECOND]"
    example = "diff scene:1 main"

    first: Point
    second: Point = ""

    def read(self, reader: Reader) -> show.Comparison:
        return show.compare(reader, reader.resolve(self.first), reader.resolve(self.second))

    def draw(self, answer: show.Comparison, screen: Screen) -> None:
        second = self.second or "now"
        if answer.changes:
            screen.say(f"From {self.first} to {second}:", "head")
            screen.lines(number_lines(answer.changes, 2))
        else:
            screen.say(f"Every value is the same at {self.first} and {second}.", "head")
        for name, entries in ((self.first, answer.only_first), (second, answer.only_second)):
            if entries:
                screen.say(f"Only {name} has {counted(len(entries), 'entry', 'entries')}:", "head")
                screen.lines(line for told in entries for line in entry_lines(told, indent=2))


class Stats(Review, frozen=True):
    """Count spotlight, outcomes, destiny flips and segments spent."""

    usage = "stats"
    example = "stats --session 1"

    session: str = ""
    at: Point = ""

    def read(self, reader: Reader) -> dict[str, list[Count]]:
        end = reader.resolve(self.at)
        entries = reader.entries(end)
        if self.session:
            chosen = Selection(sessions=number_range(self.session)).of(reader.steps(end))
            entries = (step.entry for step in chosen)
        return stats(entries, reader.state(end))

    def draw(self, answer: dict[str, list[Count]], screen: Screen) -> None:
        if not answer:
            screen.say("There is nothing to count yet.")
        for heading, counts in answer.items():
            labels = list(dict.fromkeys(label for each in counts for label in each.counts))
            rows = [
                [it.name, *(str(it.counts.get(label, 0)) for label in labels), f"{it.percent}%"]
                for it in counts
            ]
            screen.table(["", *labels, "share"], rows, heading)
            screen.say()
