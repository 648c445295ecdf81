"""What a visitor can do with one subject. A button that would be refused is left out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...domain.core.subjects import OPEN, Subject
from ...domain.core.verbs import tag_of
from ...domain.notation.tokens import quote
from .dry_runs import DryRuns

_ENDINGS = ("done", "kept", "broken", "dropped")


class Action(NamedTuple):
    """A button, with a line to enter or a form to open."""

    label: str
    line: str = ""
    form: str = ""
    values: dict[str, str] = {}
    confirm: str = ""
    rare: bool = False  # it is folded away


def allowed(dry_runs: DryRuns, actions: Iterable[Action]) -> list[Action]:
    forms = {tag_of(it) for it in dry_runs.games.commands if dry_runs.access.may(it)}
    return [it for it in actions if it.form in forms or (it.line and not dry_runs.problem(it.line))]


def _member(subject: Subject) -> str:
    """A name as one of a list."""
    return subject.name.replace(",", "")


def text_actions(subject: Subject) -> Iterator[Action]:
    if subject.retired:  # no form lists them
        return
    yield Action("Add a note", form="core.note", values={"who": subject.name})
    values = {"subject": subject.name, "story": subject.lore.description}
    yield Action("Describe", form="core.describe", values=values)
    if subject.kind != "thread":
        yield Action("Add a thread", form="core.thread-add", values={"about": _member(subject)})


def thread_actions(thread: Subject) -> Iterator[Action]:
    name = quote(thread.name, always=True)
    if thread.status == OPEN:
        yield from (Action(it.title(), f"thread close {name} {it}") for it in _ENDINGS)
    elif thread.kind == "thread":
        yield Action("Reopen", f"thread reopen {name}")


def trade_actions(dry_runs: DryRuns, holder: Subject) -> Iterator[Action]:
    name = holder.name
    if holder.retired or holder.kind in ("thread", "occasion") or not dry_runs.access.plays(holder):
        return
    if len(dry_runs.state.subjects) > 1 and holder.items:
        yield Action("Give", form="core.give", values={"from": name})
    if any(it.value > 0 and it.max is None for it in holder.meters.values()):
        yield Action("Pay", form="core.pay", values={"who": name})
        yield Action("Split", form="core.split", values={"from": name})
    rare = holder.kind != "stash"
    money = [it.name for it in holder.meters.values() if it.max is None]
    values = {"who": _member(holder)} | ({"meter": money[0]} if len(money) == 1 else {})
    yield Action("Add money", form="core.earn", values=values, rare=rare)
    if not holder.game:  # a game may have its own form, which the table offers
        yield Action("Add an item", form="core.item-add", values={"who": name}, rare=rare)


def gm_actions(subject: Subject) -> Iterator[Action]:
    name, word = subject.name, quote(subject.name, always=True)
    reveal = f"reveal {quote(f'character:{name}', always=True)}"
    if subject.secret and subject.npc:
        question = f"Show {name} to the players, without any numbers?"
        yield Action("Reveal, without numbers", f"{reveal} veiled", confirm=question)
    if subject.secret or subject.veiled:
        numbers = ", numbers and all" if subject.is_character else ""
        yield Action("Reveal", reveal, confirm=f"Show {name} to the players{numbers}?")
    if subject.retired:
        yield Action("Bring back", f"set {word} retired=no")
    elif subject.is_character:
        verb, label = ("onstage", "Bring on") if subject.offstage else ("offstage", "Take off")
        yield Action(f"{label} stage", f"{verb} {quote(_member(subject), always=True)}")
    elif subject.kind == "place":
        yield Action("Start a scene here", form="core.scene-start", values={"location": name})
        yield Action("Add a place in it", form="core.place-add", values={"in": name}, rare=True)
    if not subject.retired:
        yield Action("Rename", form="core.rename", values={"subject": name}, rare=True)
        yield Action(
            "Retire", f"retire {word}", confirm=f"Take {name} out of the story?", rare=True
        )
