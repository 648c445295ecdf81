"""A verb's written form, read off its declaration."""

from functools import cache
from typing import Annotated, Any, NamedTuple

from ..core.field_types import FieldType, OtherFields, Switch
from ..core.verbs import Field, Verb, fields_of


class Nested(FieldType):
    """A whole command inside another. Its words are read later, against the right state."""


class NestedReplacement(Nested):
    """A command in place of the one at the outer verb's point."""


class NestedChanges(Nested):
    """`KEY=VALUE` words for the command at the outer verb's point."""


# Each holds a Phrase.
Inner = Annotated[Any, Nested()]
Replacement = Annotated[Any, NestedReplacement()]
Changes = Annotated[Any, NestedChanges()]


class Slot(NamedTuple):
    """One place in a usage: a literal word, or a field."""

    word: str
    field: Field | None
    optional: bool = False
    many: bool = False


class Usage(NamedTuple):
    verb: type[Verb]
    slots: tuple[Slot, ...]
    options: dict[str, Field]  # by key; switches too
    switches: frozenset[str]
    remainder: Field | None
    inner: Field | None
    keyword: str  # that the inner command follows

    @property
    def name(self) -> str:
        """The literal words: `cutscene heal`."""
        return " ".join(slot.word for slot in self.slots if not slot.field)

    @property
    def required(self) -> int:
        """How many words it needs."""
        return sum(not slot.optional for slot in self.slots)

    @property
    def arguments(self) -> dict[str, Field]:
        """The positional fields and then the options, by key."""
        return {slot.field.key: slot.field for slot in self.slots if slot.field} | self.options

    @property
    def synopsis(self) -> str:
        """The usage with its options: `clock add NAME SIZE [veiled] [secret]`."""
        words = self.verb.usage.split()
        tail = len(words) - (bool(self.inner) + bool(self.keyword))
        options = []
        for key, field in self.options.items():
            if key != "waive":
                word = key if key in self.switches else f"{key}="
                options.append(word if field.required else f"[{word}]")
        if self.remainder:
            options.append("[FIELD=VALUE...]")
        if self.verb.needs_story:
            options.append("-- TEXT")
        return " ".join(words[:tail] + options + words[tail:])


@cache
def usage_of(verb: type[Verb]) -> Usage:
    fields = {field.key: field for field in fields_of(verb).values()}
    fields.pop("story", None)
    slots = []
    for word in verb.usage.split():
        field = None if word.islower() else fields.pop(word.strip("[].").lower())
        slots.append(Slot(word.strip("[]."), field, word.startswith("["), "..." in word))
    inner, keyword = slots[-1].field, ""
    if inner and isinstance(inner.type, Nested):
        slots.pop()
        keyword = slots.pop().word if len(slots) > 1 else ""
    else:
        inner = None
    remainder = next((f for f in fields.values() if isinstance(f.type, OtherFields)), None)
    options = {field.key: field for field in fields.values() if field is not remainder}
    switches = frozenset(key for key, field in options.items() if isinstance(field.type, Switch))
    return Usage(verb, tuple(slots), options, switches, remainder, inner, keyword)
