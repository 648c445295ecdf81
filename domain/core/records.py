"""The base of every stored struct."""

from msgspec import Struct

RuleValue = bool | int | str | tuple[str, ...]
RuleData = dict[str, RuleValue]


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """The base of all that is stored. A default is left out of storage, so it never changes."""
