"""Words that a game file cannot give a meaning of its own.

These never grow, or a file that once loaded would be refused. A new verb is marked `newer`.
"""

from .formula_syntax import KEYWORDS, TRUTHS
from .frame import OF_A_ROLL, OF_ANYONE, OF_THE_STORY

# The verbs that make no entry, which the domain cannot see.
TOOL_VERBS = frozenset(
    """about amend audit backup balance branch branches clocks completion copy demo diff exit expect
    export find get help import init insert log mark merge move operations pick plans play publish
    quit redo refused replay rewind run salvage seal serve sheet show stats status strike switch
    threads undo verify where why""".split()  # noqa: SIM905
)

IN_FORMULAS = frozenset(
    {*KEYWORDS, *TRUTHS, *OF_A_ROLL, "who", "target", "table", "last", "meter", "df"}
)
# Options that any command takes, or a correction around it.
ARGUMENTS = IN_FORMULAS | {"waive", "story", "secret", "conflicts", "reason"}
# Paths that every character has, and options of `character add`.
ON_A_SHEET = IN_FORMULAS | {
    *OF_ANYONE,
    *("player", "retired", "secret", "veiled", "offstage", "rules", "like", "copies", "dice"),
    *("waive", "fact", "cover", "description", "kind", "status", "due", "about", "days-left"),
}
ON_THE_TABLE = frozenset(
    {
        *OF_THE_STORY,
        *("phase", "date", "weekday", "calendar", "initiative", "turn", "roll", "clock", "dice"),
        "waive",
    }
)
