"""The format of a game file: each table in it as a struct, with the keys that it takes."""

from typing import Annotated, Literal

from msgspec import Struct

from .state import Period, Result

# Kinds of text. reading.py tidies each in its own way.
Word = Annotated[str, "word"]  # a name: lower case, with hyphens
Formula = Annotated[str, "formula"]  # a number, a truth value or a list may stand for one
Script = Annotated[str, "script"]  # keeps its lines
Formulas = Annotated[dict[str, Formula], "dotted"]

Kind = Literal["", "number", "pool", "track", "switch", "text", "list"]
Whom = Literal["", "character", "table"]
Moment = Literal[
    "session-start",
    "session-end",
    "scene-start",
    "scene-end",
    "encounter-start",
    "encounter-end",
    "round-start",
    "turn-start",
    "day-start",
    "change",
]


class Section(Struct, frozen=True):
    """A table in the file. A field `skips_turn` is written `skips-turn`, and `is_` is `is`."""


class Value(Section, frozen=True):
    type: Kind = ""
    min: Formula = ""
    max: Formula = ""
    start: Formula = ""
    choices: tuple[Word, ...] = ()
    choices_from: tuple[Word, ...] = ()
    is_: Formula = ""
    label: str = ""
    section: str = ""
    show: Literal["", "always", "when-set", "sheet", "never"] = ""
    copied: bool | None = None
    per: Literal["", "character"] = ""
    was: Word = ""

    @property
    def kind(self) -> Kind:
        plain: Kind = "switch" if self.start in ("true", "false") else "number"
        return self.type or ("text" if self.choices else plain)


class Argument(Section, frozen=True):
    type: Literal["", "number", "text", "rolled", "dice"] = ""
    choices: tuple[Word, ...] = ()
    choices_from: tuple[Word, ...] = ()
    min: int | None = None
    max: int | None = None


class Refuse(Section, frozen=True):
    when: Formula
    say: str
    rule: Word = ""


class Step(Section, frozen=True, kw_only=True):
    each: Formulas = {}
    when: Formula = ""
    let: Formulas = {}
    tell: str = ""
    highlight: bool = False
    set: Formulas = {}
    change: Formulas = {}
    add: Formulas = {}
    remove: Formulas = {}
    run: tuple[str, ...] = ()
    steps: tuple["Step", ...] = ()


class Outcome(Step, frozen=True):
    name: Word


class Trigger(Step, frozen=True):
    for_: Whom = ""


class Move(Step, frozen=True):
    like: Word = ""
    usage: str = ""
    help: str = ""
    example: str = ""
    players: bool | None = None
    several: bool | None = None
    button: Literal["", "true", "false", "form"] = ""
    args: dict[Word, Argument] = {}
    refuse: tuple[Refuse, ...] = ()
    limit: Formula = ""
    per: Period | None = None
    answers: tuple[Word, ...] = ()
    roll: Annotated[dict[Word, Formula], "dice"] = {}  # by name; plain dice have none
    total: Formula = ""
    outcomes: tuple[Outcome, ...] = ()
    revise: dict[Literal["who", "target"], Formula] = {}


class RandomTable(Section, frozen=True):
    results: Annotated[dict[str, int | str], "numbered"]  # by `3`, `1..4` or `10..`
    roll: Formula = ""
    title: str = ""
    players: bool = False


class Reminder(Section, frozen=True):
    when: Formula
    say: str
    for_: Whom = ""


class Example(Section, frozen=True):
    play: Script
    name: str = ""


class Recap(Section, frozen=True):
    harm: tuple[Word, ...] | None = None  # by default, the pools and tracks that are always shown
    troubles: tuple[Word, ...] = ()
    growth: tuple[Word, ...] = ()
    table: tuple[Word, ...] = ()
    moves: tuple[Word, ...] = ()
    tell: Annotated[dict[str, str], "dotted"] = {}


class Definition(Section, frozen=True):
    name: Word = ""
    title: str = ""
    credit: str = ""
    extends: Word = ""
    skips_turn: Formula = ""
    reminders: tuple[Reminder, ...] = ()
    constants: Annotated[dict[str, Result], "dotted"] = {}
    sheet: Annotated[dict[str, Value], "nested"] = {}
    table: Annotated[dict[str, Value], "nested"] = {}
    moves: dict[Word, Move] = {}
    on: dict[Moment, tuple[Trigger, ...]] = {}
    random: dict[Word, RandomTable] = {}
    examples: tuple[Example, ...] = ()
    recap: Recap = Recap()
