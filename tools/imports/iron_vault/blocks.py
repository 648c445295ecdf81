"""The block notation: a fence of KDL, version 1."""

import re
from collections.abc import Iterator
from typing import Any

from kdl.errors import ParseError
from kdl.parsefuncs import parse
from kdl.types import Node

from ....domain.core.errors import BadInput
from ....domain.core.field_text import integer
from ....domain.core.names import sentence
from ....domain.core.nesting import check_nesting, too_deep
from . import moves
from .beats import (
    TRACK,
    Advanced,
    Beat,
    Closed,
    Happening,
    Held,
    Link,
    Metered,
    Noted,
    Opened,
    Unread,
    bare,
    is_legacy,
    link,
    unlinked,
)
from .moves import Action, Dice

# The arguments of each node, in the order in which they may be given without their names.
_ORDER = {
    "actor": "name",
    "move": "name",
    "add": "amount from",
    "roll": "stat-name action stat adds vs1 vs2",
    "progress-roll": "name score vs1 vs2",
    "meter": "name from to",
    "burn": "from to",
    "xp": "from to",
    "progress": "name",
    "track": "name from to",
    "clock": "name from to out-of",
    "oracle": "name roll result",
    "oracle-group": "name",
    "asset": "name status ability",
    "impact": "name marked",
    "initiative": "from to",
    "position": "from to",
    "dice-expr": "expr result",
    "die-roll": "reason value",
}
_TICKS = {"troublesome": 12, "dangerous": 8, "formidable": 4, "extreme": 2, "epic": 1}
_ROLLS = ("roll", "progress-roll")


class _Arguments:
    def __init__(self, node: Node) -> None:
        self.node = node.name
        values, names = list(node.args), _ORDER.get(node.name, "").split()
        if node.name in _ROLLS and not (values and isinstance(values[0], str)):
            names = names[1:]  # the name of the stat or track may be left out
        self.given: dict[str, Any] = dict(zip(names, values, strict=False)) | dict(node.props)

    def text(self, key: str) -> str:
        return _text(self.given.get(key))

    def optional(self, key: str) -> int | None:
        return integer(self.text(key)) if self.text(key) else None

    def number(self, key: str) -> int:
        if (found := self.optional(key)) is None:
            raise BadInput(f"This {self.node} lacks {key}=.")
        return found

    def ticks(self, key: str) -> int:
        boxes, ticks = self.optional(f"{key}-boxes"), self.optional(f"{key}-ticks")
        return self.number(key) if boxes is ticks is None else 4 * (boxes or 0) + (ticks or 0)


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value)


def read(text: str, file: str, first_line: int, dice: Dice) -> list[Beat]:
    place = f"{file}:{first_line - 1}: This block"
    try:
        nodes = parse(text).nodes
        check_nesting(_shape(nodes), place)
        return list(_Block(text, first_line, dice).walk(nodes))
    except ParseError as error:
        line = first_line + min(error.line, text.count("\n")) - 1
        problem = str(error).partition("error: ")[2].partition("\n")[0]
    except (ArithmeticError, ValueError) as error:
        line, problem = first_line, str(error)
    except RecursionError:
        raise too_deep(place) from None
    return [Beat(line, text, Unread(text, sentence(f"This block is not valid KDL: {problem}")))]


def _shape(nodes: list[Node]) -> list[Any]:
    return [_shape(node.nodes) for node in nodes if node.nodes]


class _Block:
    def __init__(self, text: str, first_line: int, dice: Dice) -> None:
        self.text, self.dice = text, dice
        self.line, self.position = first_line, 0
        self.adds: list[str] = []

    def walk(
        self, nodes: list[Node], actor: Link | None = None, move: str = "", group: str = ""
    ) -> Iterator[Beat]:
        last_roll = max((n for n, node in enumerate(nodes) if node.name == "roll"), default=-1)
        for index, node in enumerate(nodes):
            line, it = self._line_of(node), _Arguments(node)
            words = [node.name, *map(_text, node.args)]
            said = " ".join(words + [f"{k}={_text(v)}" for k, v in sorted(node.props.items())])
            within = actor, move, group
            if node.name == "actor":
                within = link(it.text("name")), move, group
            elif node.name == "oracle-group":
                within = actor, move, bare(it.text("name"))
            elif node.name == "move":
                by_id = it.text("id").rpartition("/")[2].replace("_", " ").title()
                within = actor, bare(it.text("name")) or by_id, group
                if not any(each.name in _ROLLS for each in node.nodes):
                    yield Beat(line, said, moves.unrolled(within[1]), actor)
            elif node.name == "add":
                why = unlinked(it.text("from"))
                self.adds.append(it.text("amount") + (f" ({why})" if why else ""))
                if index > last_roll:
                    yield Beat(line, said, Noted(f"Adds {self.adds.pop()}.", True), actor)
            else:
                try:
                    what = self._happening(node, it, move, group)
                except BadInput as error:
                    what = Unread(said, str(error))
                yield Beat(line, said, what, actor)
            if node.name != "dice-expr":  # whose children are its faces
                yield from self.walk(node.nodes, *within)

    def _line_of(self, node: Node) -> int:
        """The parser keeps no positions, so each node is looked for after the one before it."""
        start = re.compile(rf'(?m)(?:^|[{{;])[^\S\n]*"?({re.escape(node.name)})(?![\w-])')
        if found := start.search(self.text, self.position):
            self.line += self.text.count("\n", self.position, found.end())
            self.position = found.end()
        return self.line

    def _happening(self, node: Node, it: _Arguments, move: str, group: str) -> Happening:
        name, status = bare(it.text("name")), it.text("status")
        match node.name:
            case "-":
                return Noted(unlinked(" ".join(map(_text, node.args))))
            case "roll":
                adds, self.adds = ", ".join(self.adds), []
                bonus = it.number("stat") + (it.optional("adds") or 0)
                numbers = it.number("action"), bonus, it.number("vs1"), it.number("vs2")
                return self.dice.roll(Action(move, it.text("stat-name"), *numbers), adds)
            case "progress-roll":
                score, vs1, vs2 = map(it.number, ("score", "vs1", "vs2"))
                return self.dice.roll(Action(move, name, None, score, vs1, vs2))
            case "reroll":
                return self.dice.reroll(*map(it.optional, ("action", "vs1", "vs2")))
            case "burn":
                return self.dice.burn(it.number("from"), it.number("to"))
            case "meter" | "xp":
                meter = "XP" if node.name == "xp" else name
                why = sentence(f"From {move}") if move else ""
                return Metered(meter, it.number("from"), it.number("to"), why)
            case "oracle":
                roll, cursed = it.number("roll"), it.text("cursed")
                return moves.oracle(name, roll, it.text("result"), cursed, group)
            case "dice-expr":
                rolls = (each for each in node.nodes if each.name == "rolls")
                faces = [_text(face) for each in rolls for face in each.args]
                return moves.dice(it.text("expr"), it.text("result"), faces)
            case "die-roll":
                return Noted(f"Rolled {bare(it.text('reason'))}: {it.text('value')}.")
            case "progress" | "track" | "clock":
                return _tracked(node.name, it, link(it.text("name")), status)
            case "asset" if status in ("added", "removed"):
                return Held(name, status == "added")
            case "asset":
                ability = f", ability {it.text('ability')}" if it.text("ability") else ""
                return Noted(f"Asset {status}: {name}{ability}.", True)
            case "impact":
                verb = "marked" if it.text("marked").lower() == "true" else "cleared"
                return Noted(sentence(f"Impact {verb}: {name}"), True)
            case "initiative" | "position":
                return moves.position(node.name, it.text("from"), it.text("to"))
        raise BadInput(f'"{node.name}" is not a known mechanic.')


def _tracked(kind: str, it: _Arguments, thing: Link, status: str) -> Happening:
    if status == "added":
        return Opened(
            thing, *((0, "") if kind == "clock" else (TRACK, "A progress track, in ticks."))
        )
    if status == "reopened":
        return Opened(thing, 0 if kind == "clock" else TRACK, f"The {kind} is reopened.")
    if status:
        return Closed(thing, f"The {kind} is {status}.")
    if kind == "clock":
        return Advanced(thing, it.number("from"), it.number("to"), it.number("out-of"))
    start = it.ticks("from")
    if kind == "track":
        return moves.progress(thing, start, it.ticks("to"))
    if (rank := (it.text("rank") or it.text("level")).lower()) not in _TICKS:
        raise BadInput(f"This progress needs a rank: {', '.join(_TICKS)}.")
    steps = 1 if it.optional("steps") is None else it.number("steps")
    end = start + steps * _TICKS[rank]
    return moves.progress(thing, start, end if is_legacy(thing) else min(TRACK, end), rank)
