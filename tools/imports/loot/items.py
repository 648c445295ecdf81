"""Entering a loot sheet's rows as items, each once."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from ....domain.common.items import AddItem
from ....domain.common.money import Earn
from ....domain.common.scenes import EndSession
from ....domain.core import limits
from ....domain.core.commands import Command
from ....domain.core.errors import BadInput, Refusal
from ....domain.core.field_types import Scope
from ....domain.core.names import counted, listed, slug
from ....domain.core.ruleset import games_of
from ....domain.core.subjects import Subject
from ....domain.notation.grammar import command_grammar
from ....domain.notation.tokens import quote, tokenize
from ..context import ImportContext, Remark, digest, letters, line, refusal, story
from .coins import meter_for
from .holders import Holders
from .rows import Loot, Row


def enter(context: ImportContext, loot: Loot) -> None:
    file, errors = str(loot.path), list(loot.errors)
    rows, digests = _new_rows(context, loot)
    if rows:
        _end_imported_session(context, file)
        context.remarks += loot.remarks
        context.note_source(loot.path.name, digests)
    holders, taken = Holders(context, file), Counter[str]()
    for row in rows:
        try:
            _add(context, holders, row)
            taken["sum" if row.is_money else "item"] += 1
        except (BadInput, Refusal) as error:
            errors.append(Remark(file, row.line, f"{line(row.name, 40)}: {error}"))
    if errors and not loot.optional:
        raise refusal([str(each) for each in sorted(errors, key=lambda each: each.line)])
    for each in errors:
        context.remark(file, each.line, f"Passed over. {each.message}")
    if any(row.hidden for row in rows):
        context.remark(file, 0, "The columns that import does not know are kept in secret notes.")
    money = taken["sum"] and counted(taken["sum"], "sum of money", "sums of money")
    items = counted(taken["item"], "item")
    context.finish(file, "loot", listed([items, money]) if money else items)


def _end_imported_session(context: ImportContext, file: str) -> None:
    """Otherwise its recap would say that all the party owns was gained that evening."""
    if context.batch.session_is_imported() and not context.choices.secret:
        number = context.batch.state.story.session
        context.batch.enter(EndSession())
        context.remark(file, 0, f"Session {number} is ended first, to keep this out of its recap.")


def _numbered(keys: Iterable[str]) -> list[str]:
    """A digest for each, which tells the second `Potion` from the first."""
    seen = Counter[str]()
    digests = []
    for key in keys:
        seen[key] += 1
        digests.append(digest(["loot", key, str(seen[key])]))
    return digests


def _new_rows(context: ImportContext, loot: Loot) -> tuple[list[Row], list[str]]:
    """The rows to take, and the digests by which to know the sheet again.

    A row whose item was here before, with another count or holder, is that item and not a new one.
    """
    imported, file = context.imported, str(loot.path)
    rows = _numbered(f"{letters(it.name)} {it.amount} {letters(it.holder)}" for it in loot.rows)
    items = _numbered(letters(it.name) for it in loot.rows)
    # Under another name, a few rows in common are only more potions.
    if 2 * sum(each in imported.digests for each in rows) > len(rows):
        known = imported.digests
    else:
        known = {it for old in imported.by_name.get(line(loot.path.name), []) for it in old.digests}
    added = Counter(
        letters(row.name) for row, it in zip(loot.rows, items, strict=True) if it not in known
    )
    new, changed, same = list[Row](), dict[str, Row](), 0
    for row, key in reversed(list(zip(loot.rows, rows, strict=True))):
        if key in known:
            same += 1
        elif added[letters(row.name)]:
            added[letters(row.name)] -= 1
            new.append(row)
        else:
            changed[key] = row
    for row in reversed(changed.values()):
        left = "was imported before, with another quantity or holder, and is left as it is."
        verbs = "earn or pay" if row.is_money else "give, use or item add"
        context.remark(file, row.line, f"{row.name} {left} To change it: {verbs}")
    if same and new:
        context.remark(file, 0, f"Left out, as imported before: {counted(same, 'row')}.")
    if same and context.choices.secret:
        context.remark_too_late(file)
    return new[::-1], [*(key for key in rows if key not in changed), *items]


def _add(context: ImportContext, holders: Holders, row: Row) -> None:
    secret = row.secret or context.choices.secret
    who = holders.hidden() if secret else holders.of(row)
    holder = context.batch.state.subjects[who]
    if len(holder.items) >= limits.NAMED_THINGS:
        raise BadInput(f"{holder.name} has too many items: {limits.NAMED_THINGS:,} at most.")
    told = story(row.story)
    if len(told) > limits.STORY:
        raise BadInput(f"Its text is too long: {limits.STORY:,} characters at most.")
    if row.is_money:
        _earn(context, holders.file, holder, row)
    else:
        command = _item_add(context, who) if holder.game else AddItem(who, "")
        context.batch.enter(replace(command, name=row.name, count=row.amount, story=told))
    has_aside = row.holder.endswith(")") and letters(row.holder) != letters(holder.name)
    hidden = [f"Held by: {row.holder}"] if (secret and row.holder) or has_aside else []
    if kept := "\n".join([*hidden, row.hidden]).strip():
        context.note(f"{row.name}\n{kept}", who, secret=True)


def _earn(context: ImportContext, file: str, holder: Subject, row: Row) -> None:
    meter = meter_for(holder, row.name)
    context.batch.enter(Earn((holder.id,), meter, row.amount, story=story(row.story)))
    if (had := holder.meters.get(slug(meter))) and had.value:  # a party sheet may list it too
        now = context.batch.state.subjects[holder.id].meters[slug(meter)].value
        added = f"{holder.name} had {had.value:,} {meter} already, and now has {now:,}."
        context.remark(file, row.line, added)


def _item_add(context: ImportContext, who: int) -> Command:
    """A game may have an `item add` of its own, and the grammar knows whose applies."""
    state = context.batch.state
    words = tokenize(f"item add {quote(slug(state.subjects[who].name))} thing")
    verb, _ = command_grammar(games_of(state)).parse(words, Scope(state))
    assert isinstance(verb, Command)
    return verb
