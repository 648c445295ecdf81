"""The terms in which a game describes its state: values under keys, and lines to show."""

from fractions import Fraction
from typing import NamedTuple

from .records import Record


class Name(str):
    """A part of a key that is a name's slug, and so may be typed as a prefix."""

    __slots__ = ()


class Ref(Record, frozen=True):
    """A value that is a character, clock or item. Its name is looked up last."""

    id: int


Key = tuple[str | int, ...]  # an int is an id, and stands in a path as that thing's name
Value = bool | int | str | Fraction | Ref | tuple[str | int | Ref, ...]
Values = dict[Key, Value]


class Stat(NamedTuple):
    """One line of a sheet, or of the table's own panel."""

    section: str
    label: str
    text: str
    key: Key = ()  # of the value that it shows, below the character or `table`
    gauge: tuple[int, int] | None = None  # filled, out of
    glance: bool = False  # shown in `status` as well
    note: str = ""  # follows the text in brackets, or stands apart on a card
    in_heading: bool = False  # on a card, the first line of a section may join its heading
    story: str = ""  # longer text, shown below it
    towards: bool = False  # its key ends in another character, whose name follows the label
    main: bool = False  # it comes first on an NPC's row, which has room for only a few


class Shortcut(NamedTuple):
    """A routine action, for a button. `line` is notation, with `{who}` for the character."""

    label: str
    line: str
    menu: str = ""  # shortcuts with the same menu sit behind one button
    ready: bool = True  # one that cannot be used just now keeps its place, so that no other moves
    passing: bool = False  # it comes and goes, so it stands after all that stay
    form: str = ""  # where a line is too little: the tag of the command whose form it opens
    step: bool = False  # it moves a number by one, and so is often tapped several times
    values: tuple[tuple[str, str], ...] = ()  # that its form starts with, by key
    row: str = ""  # a menu whose buttons have rows is a grid, as of actions and their outcomes
    main: bool = False  # it is worth a place on an NPC's row, which has room for two
    rare: bool = False  # it is left off where room is short
    spends: bool = False  # it uses up a part of the character's latest roll
    of_turns: bool = False  # a table's button that belongs beside the turn order
