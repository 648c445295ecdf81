"""A game file's moves as buttons on the web table."""

from collections.abc import Iterator

from ..core.errors import LedgerError
from ..core.state import State
from ..core.values import Shortcut
from .file_game import FileGame, label_for
from .formula_syntax import parse_formula
from .frame import Frame
from .moves import Call, refusals, take_arguments

_MOST_IN_A_MENU = 30


def buttons(game: FileGame, state: State, who: int | None) -> Iterator[Shortcut]:
    main = _main_moves(game)
    for name, move in game.moves.items():
        own = ("who" in game.parameters[name]) == (who is not None)
        if own and move.button != "false" and _is_open(Frame(game, state, who), name):
            for each in _for_move(game, name):
                one_tap = bool(each.line and not each.menu)
                ready = _is_ready(Frame(game, state, who), name, one_tap=one_tap)
                passing, spends = bool(move.when or move.answers), bool(move.answers)
                yield each._replace(ready=ready, passing=passing, spends=spends, main=name in main)


def _main_moves(game: FileGame) -> list[str]:
    """The likeliest in a fight: a roll, against a target if there is one, and an amount."""
    own = {name: words for name, words in game.parameters.items() if "who" in words}
    own = {name: words for name, words in own.items() if game.moves[name].button != "false"}
    rolls = sorted(
        (it for it in own if game.moves[it].roll), key=lambda it: "target" not in own[it]
    )
    amounts = [
        name
        for name, words in own.items()
        if any(it.required and it.kind in ("number", "rolled") for it in words.values())
    ]
    return rolls[:1] + amounts[:1]


def _is_open(frame: Frame, name: str) -> bool:
    """Whether a move's `when` and `answers` allow it now, which is when it has a button."""
    move = frame.game.moves[name]
    try:
        follows = not move.answers or frame.value("last.move") in move.answers
        return follows and bool(not move.when or frame.evaluate(move.when))
    except LedgerError:  # it may depend on words that are still to be typed
        return True


def _is_ready(frame: Frame, name: str, *, one_tap: bool) -> bool:
    """False if it is sure to be refused, whatever is still to be chosen."""
    move = frame.game.moves[name]
    chosen = {*frame.game.parameters[name], *move.let} - {"who"}
    try:
        if one_tap:
            take_arguments(frame, name, Call(), {})
            return not any(refusals(frame, name, move))
        fixed = (it for it in move.refuse if chosen.isdisjoint(parse_formula(it.when).names))
        return not any(frame.evaluate(it.when) for it in fixed if "{" not in it.when)
    except LedgerError:
        return True


def _for_move(game: FileGame, name: str) -> Iterator[Shortcut]:
    """One tap if the move needs no more words, a menu for one choice, or else its tray.

    A roll always opens its tray, which shows the odds and takes real dice.
    """
    parameters, label, form = game.parameters[name].values(), label_for(name), f"{game.name}.{name}"
    slots = [
        it for it in parameters if it.required or it.name == "who" or (it.positional and it.choices)
    ]
    needed = [it for it in slots if it.name != "who"]
    # An optional word before these would take the place of one.
    placed = [it for it in parameters if it.positional][: sum(it.positional for it in slots)]
    move = game.moves[name]
    direct = not move.roll and move.button != "form" and all(it in slots for it in placed)

    def line(choice: str) -> str:
        words = ((it, "{who}" if it.name == "who" else f'"{choice}"') for it in slots)
        return " ".join(
            [name, *(text if it.positional else f"{it.name}={text}" for it, text in words)]
        )

    if direct and not needed:
        yield Shortcut(label, line(""))
    elif direct and len(needed) == 1 and 0 < len(needed[0].choices) <= _MOST_IN_A_MENU:
        for choice in needed[0].choices:
            yield Shortcut(label_for(game.spellings.get(choice, choice)), line(choice), label)
        if len(parameters) > len(slots):
            yield Shortcut("More…", "", label, form=form)
    else:
        yield Shortcut(label, "", form=form)
