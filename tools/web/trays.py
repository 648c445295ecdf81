"""A form as keys to tap, with its dice and their odds. Games say what goes in it: see `Tray`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from ...domain.common.trays import common_preview, common_tray
from ...domain.core.commands import Command
from ...domain.core.dice import Die, NeedsDice
from ...domain.core.errors import LedgerError
from ...domain.core.field_types import Number, SubjectField
from ...domain.core.subjects import Subject
from ...domain.core.trays import Preview, ShownDie, Symbol, Tray
from ...domain.core.verbs import game_of
from ...domain.notation.usages import Usage
from ...projections.rolls import shown_die
from .board import is_down
from .dry_runs import DryRuns
from .form_choices import Values, actor_of
from .form_inputs import Input
from .form_lines import DIE, FACES, compose
from .roll_call import RollCall, roll_call

ASKS_WHO = "tray:who"  # it was opened for nobody, so the choice of who stays in front
_MOST_NAMES = 24  # as keys; the rest are in a drop-down
_MOST_FACES = 20  # likewise; a larger die has a box
_MOST_DRAWN = 30


class Control(NamedTuple):
    kind: str  # keys, ladder, order, pad, stepper, or plain for a form's own control
    input: Input
    keys: Sequence[str] = ()  # the choices that have one
    digits: bool = False
    dice: bool = False


class TrayView(NamedTuple):
    declared: Tray
    actor: str
    asks_who: bool
    front: list[Control]
    folded: list[Input]
    signed: str  # the field that the last tap gives its sign
    preview: Preview | None
    ladder: dict[str, Fraction]  # the first of the odds, for each choice
    counts: dict[Symbol, int]  # of real dice so far
    wanted: Die | None  # the next real die
    faces: dict[ShownDie, int]  # the different ones of that die, if they are few enough for keys
    rolls: bool  # entering it has the ledger roll
    roll_call: RollCall | None


def tray_of(form: Usage, values: Values, dry_runs: DryRuns) -> Tray | None:
    if not issubclass(form.verb, Command):
        return None
    state, game = dry_runs.state, game_of(form.verb)
    own = dry_runs.games[game].tray(state, form.verb, values) if game in state.rules else None
    return own or common_tray(form.verb, values)


def tray_view(
    tray: Tray, form: Usage, inputs: list[Input], given: Values, dry_runs: DryRuns
) -> TrayView:
    values = given | {it.key: it.value for it in inputs}
    actor = next((it for it in inputs if it.field == actor_of(form)), None)
    who = dry_runs.state.subjects.named(actor.value) if actor else None
    # One that has gone is chosen again, in front.
    asks = bool(actor and (ASKS_WHO in given or not who) and _is_in_front(actor, tray))
    front = [it for it in inputs if _is_in_front(it, tray) and (asks or it is not actor)]
    front.sort(key=lambda it: (not it.required, it.key != tray.ladder, it.type == "switch"))
    left_out = (*(it.key for it in front), *tray.unused, tray.result if tray.symbols else "")
    amounts = (it for it in front if it.required and isinstance(it.field.type, Number))

    def line(changes: Values) -> str:
        with suppress(LedgerError):
            return compose(form, values | changes, dry_runs.games)
        return ""

    # A box that is being filled must stay, so its die counts as still wanted.
    unboxed = line({key: "" for key in values if key.startswith(DIE)})
    missing = _missing(unboxed, dry_runs)
    wanted = missing[0] if missing and not tray.symbols else None
    preview, faces = _preview(unboxed, dry_runs), _real_faces(unboxed, dry_runs)
    call = roll_call(tray, preview.rollers, actor, values, faces, dry_runs) if preview else None
    if preview and call:
        preview, attempt = preview._replace(dice=call.dice), call.typed
    else:
        preview = _with_real_dice(preview, faces, missing, dry_runs)
        attempt = values.get(tray.result, "").rpartition(",")[2]
    counts = Counter(attempt.split("+"))
    return TrayView(
        tray,
        who.name if who else "",
        asks,
        [_control(it, tray, who, dry_runs) for it in front],
        [it for it in inputs if it.key not in left_out],
        next((it.key for it in amounts if getattr(it.field.type, "signed", False)), ""),
        preview,
        {
            choice: found.odds[0][1]
            for choice in next((it.choices for it in front if it.key == tray.ladder), ())
            if (found := _preview(line({tray.ladder: choice}), dry_runs)) and found.odds
        },
        {symbol: counts[symbol.typed] for symbol in tray.symbols},
        wanted,
        _faces(wanted, dry_runs) if wanted else {},
        bool(_missing(line({}), dry_runs))
        or (tray.rolls and not (values.get(tray.result) or values.get(FACES) or missing)),
        call,
    )


def _is_in_front(it: Input, tray: Tray) -> bool:
    wanted = it.required or it.key in (*tray.fields, tray.ladder)
    return wanted and it.key not in tray.unused


def _control(it: Input, tray: Tray, actor: Subject | None, dry_runs: DryRuns) -> Control:
    kind = it.field.type
    if it.key in tray.formulas or it.key in tray.amounts or (it.type == "number" and it.required):
        return Control("pad", it, digits=True, dice=it.key in tray.formulas)
    if it.type == "number":
        return Control("stepper", it)
    if it.key == tray.order:
        on_stage = {each.name for each in dry_runs.state.on_stage()}
        return Control("order", it, [name for name in it.choices if name in on_stage])
    if it.type != "select":
        return Control("plain", it)
    if isinstance(kind, SubjectField):
        return Control("keys", it, _likely_names(it, kind, actor, dry_runs))
    if it.key in tray.likely:
        return Control("keys", it, [each for each in tray.likely[it.key] if each in it.choices])
    keys = sorted(it.choices, key=lambda choice: choice not in tray.notes)
    return Control("ladder" if it.key == tray.ladder else "keys", it, keys)


def _likely_names(
    it: Input, kind: SubjectField, actor: Subject | None, dry_runs: DryRuns
) -> list[str]:
    """Those at hand. In a fight the other side comes first, and the fallen and oneself last."""
    state = dry_runs.state
    found = filter(None, map(state.subjects.named, it.choices))
    near = [each for each in found if each.kind in ("character", "stash") and not each.offstage]
    if actor and it.field.name not in ("who", "from_"):
        if len(kind.kinds) > 1:  # nothing is handed to oneself
            near = [each for each in near if each is not actor]
        else:
            near.sort(key=lambda e: (e is actor, is_down(state, e), e.npc == actor.npc))
    names = [each.name for each in near[:_MOST_NAMES]]
    return names + [it.value] * bool(it.value and it.value not in names)


def _missing(line: str, dry_runs: DryRuns) -> tuple[Die, ...]:
    """The dice that a line asks for next, after its real ones."""
    try:
        command, faces = dry_runs.read(line)
        if command:
            dry_runs.decide(replace(command, waive="trial"), faces)
    except NeedsDice as needs:
        return needs.missing
    except LedgerError:
        pass
    return ()


def _preview(line: str, dry_runs: DryRuns) -> Preview | None:
    """It is worked out on the visitor's own state, so it can tell a player nothing hidden."""
    with suppress(LedgerError):
        if command := dry_runs.command(line):
            state, game = dry_runs.state, game_of(type(command))
            if game not in state.rules:
                return common_preview(state, command)
            return dry_runs.games[game].preview(
                state, command, lambda it: dry_runs.decide(replace(it, waive="trial")).events
            )
    return None


def _real_faces(line: str, dry_runs: DryRuns) -> Sequence[tuple[str, int]]:
    with suppress(LedgerError):
        return dry_runs.read(line)[1]
    return ()


def _with_real_dice(
    found: Preview | None,
    faces: Sequence[tuple[str, int]],
    missing: Sequence[Die],
    dry_runs: DryRuns,
) -> Preview | None:
    """The roll's dice: those that have been read off the table, and then those still to come."""
    state = dry_runs.state
    if faces or not found:
        dice = [shown_die(state, name, face) for name, face in faces]
        dice += [shown_die(state, die.name, sides=die.sides) for die in missing]
        # What is added belongs to the first roll, and not to the dice that follow from it.
        first = found if found and len(found.dice) == len(dice) else Preview(())
        found = first._replace(dice=tuple(dice)) if dice else None
    return found and found._replace(dice=found.dice[:_MOST_DRAWN])


def _faces(die: Die, dry_runs: DryRuns) -> dict[ShownDie, int]:
    faces = range(1, die.sides + 1) if die.sides <= _MOST_FACES else ()
    return {shown_die(dry_runs.state, die.name, face, die.sides): face for face in faces}
