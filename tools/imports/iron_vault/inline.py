"""The inline notation: `iv-meter:Health|5|3`."""

import re

from ....domain.core.errors import BadInput
from ....domain.core.field_text import integer
from ....domain.core.names import sentence
from . import moves
from .beats import TRACK, Advanced, Closed, Happening, Link, Metered, Noted, Opened, Unread, bare
from .moves import Action, Dice

SPAN = re.compile(r"(?i)(?<!`)`++ ?(iv-[a-z-]+:[^`]*)`+")
_OPTION = re.compile(r"(burn|adds|cursed|odds)=(.*)")


def read(span: str, dice: Dice) -> list[Happening]:
    kind, _, text = span[3:].partition(":")
    if kind.lower() == "ooc":
        return [Noted(f"Out of character: {text}")]
    parts = _parts(text)
    options = {found[1]: found[2] for found in map(_OPTION.fullmatch, parts) if found}
    fields = [part for part in parts if not _OPTION.fullmatch(part)]
    try:
        found = _happening(kind.lower(), fields, options, dice)
        if "burn" not in options:
            return [found]
        start, _, end = options["burn"].partition(":")
        return [found, dice.burn(integer(start), integer(end))]
    except BadInput as error:
        return [Unread(span, str(error))]


def _parts(text: str) -> list[str]:
    # A table needs its pipes escaped, and a link in a field has a pipe of its own.
    text = text.replace("\\/", "/").replace("\\|", "|")
    return [part.strip() for part in re.split(r"\|(?![^\[\]]*\]\])", text)]


def _happening(kind: str, fields: list[str], options: dict[str, str], dice: Dice) -> Happening:
    match kind, fields:
        case "move", [move, stat, die, value, adds, vs1, vs2, *_]:
            bonus = integer(value) + integer(adds or "0")
            action = Action(bare(move), stat, integer(die), bonus, integer(vs1), integer(vs2))
            return dice.roll(action, re.sub(r"(?<=[0-9])\(", " (", options.get("adds", "")))
        case "action-roll", _:
            return _happening("move", ["", *fields], options, dice)
        case "reroll", [which, _, new, stat, value, adds, vs1, vs2, die, *_]:
            # The plugin leaves the old action die in the last field.
            faces = {"action": die, "vs1": vs1, "vs2": vs2}
            if which.lower() not in faces:
                raise BadInput(f'A reroll is of action, vs1 or vs2, not of "{which[:40]}".')
            face, first, second = map(integer, (faces | {which.lower(): new}).values())
            move, bonus = dice.last.move if dice.last else "", integer(value) + integer(adds or "0")
            return dice.roll(Action(move, stat, face, bonus, first, second), again=True)
        case "progress", [move, track, score, vs1, vs2, *_]:
            numbers = map(integer, (score, vs1, vs2))
            return dice.roll(Action(bare(move), bare(track), None, *numbers))
        case "noroll", [move, *_]:
            return moves.unrolled(bare(move))
        case "oracle", [name, roll, result, *_]:
            return moves.oracle(name, integer(roll), result, options.get("cursed", ""))
        case "dice", [expression, result, *_]:
            return moves.dice(expression, result)
        case "meter", [name, start, end, *_]:
            return Metered(bare(name), integer(start), integer(end))
        case "burn", [start, end, *_]:
            return dice.burn(integer(start), integer(end))
        case "initiative", [label, start, end, *_]:
            return moves.position(label, start, end)
        case "entity-create", [sort, name, *_]:
            return Noted(sentence(f"New {sort.rpartition(' > ')[2]}: {bare(name)}"))
        case "track-advance", [name, path, start, end, *rank]:
            return moves.progress(Link(bare(name), path), integer(start), integer(end), *rank[:1])
        case "clock-advance", [name, path, start, end, _, size, *_]:
            odds = f"Odds: {options['odds'].replace(':', ', ')}." if "odds" in options else ""
            return Advanced(
                Link(bare(name), path), integer(start), integer(end), integer(size), odds
            )
        case "track-create", [name, *path]:
            return Opened(Link(bare(name), *path[:1]), TRACK, "A progress track, in ticks.")
        case "track-reopen", [name, *path]:
            return Opened(Link(bare(name), *path[:1]), TRACK, "The track is reopened.")
        case "clock-create", [name, *path]:
            return Opened(Link(bare(name), *path[:1]), 0, "")
        case "track-complete", [name, *path]:
            return Closed(Link(bare(name), *path[:1]), "The track is completed.")
        case "clock-resolve", [name, *path]:
            return Closed(Link(bare(name), *path[:1]), "The clock is resolved.")
    raise BadInput(f"iv-{kind} is not a known mechanic, or lacks some of its fields.")


def words_of(span: str) -> str:
    """The name that a span shows, where it can stand in a sentence as that name."""
    kind, _, text = span.partition(":")
    fields = _parts(text)
    if kind.lower() == "iv-entity-create":
        return "".join(fields[1:2])
    return fields[0] if kind.lower() in ("iv-track-create", "iv-clock-create") else ""
