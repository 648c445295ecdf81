"""What to say when words do not fit a verb's form."""

from collections.abc import Sequence

from ..core.commands import Command
from ..core.errors import BadInput
from ..core.field_types import ListOf, OneOf
from ..core.names import counted, listed, suggestion
from .tokens import Word, quote
from .usages import Slot, Usage

Placed = Sequence[tuple[Slot, list[Word]]]


def misuse(form: Usage, problem: str) -> BadInput:
    return BadInput(f"{problem}\n  Usage:   {form.synopsis}\n  Example: {form.verb.example}")


def unfinished(forms: Sequence[Usage], problem: str = "That needs more words.") -> BadInput:
    usages = dict.fromkeys(form.synopsis for form in forms)
    return BadInput("\n  ".join([problem + " Use one of:", *usages]))


def too_few(form: Usage, words: Sequence[Word]) -> BadInput:
    required = [slot for slot in form.slots if not slot.optional]
    missing = required[len(words) :]
    if sum(bool(slot.field) for slot in required[: len(words)]) > 1:  # the gap may be anywhere
        wanted = listed(_explained(slot) for slot in required if slot.field)
        return misuse(form, f"{form.name} needs {wanted}: {counted(len(missing), 'word')} more.")
    return misuse(form, f"{form.name} needs {listed(map(_explained, missing))}.")


def _explained(slot: Slot) -> str:
    if slot.field and isinstance(slot.field.type, OneOf):
        return f"{slot.word} ({listed(slot.field.type.words, 'or')})"
    return slot.word


def too_many(form: Usage, placed: Placed, spare: Sequence[Word]) -> BadInput:
    hint = suggestion(spare[0].text, form.switches) or _advice(form, placed, spare)
    return misuse(form, f'"{spare[0].text[:80]}" is one word too many.{hint}')


def _advice(form: Usage, placed: Placed, spare: Sequence[Word]) -> str:
    slot, taken = placed[-1]
    kind = slot.field.type if slot.field else None
    texts = [word.text[:80] for word in (*taken, *spare[:8])]
    keys = [key for key in form.options if key not in form.switches and key != "waive"]
    if spare[0].text.startswith("#"):
        return " A comment needs a line of its own."
    if form.verb.needs_story:
        return " The text goes after a lone --."
    if isinstance(kind, ListOf):
        return f" Join a list with commas: {quote(','.join(texts))}"
    if spare[0].text in ("+", "-"):
        return f" Leave out the spaces: {''.join(texts)}"
    if slot.word == "PATH":
        return f" Join a path with dots: {'.'.join(texts)}"
    if slot.word in ("NAME", "TITLE", "TEXT"):
        return f" Put a {slot.word} with spaces in quotes: {quote(' '.join(texts))}"
    if keys and (spare[0].text.isdigit() or not issubclass(form.verb, Command)):
        return " An option needs its key, as in the example."
    return " Put a name with spaces in quotes, and a story after --."
