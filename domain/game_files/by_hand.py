"""`FIELD=VALUE` words on a game file's sheet or table. Here a value past its limits is refused."""

from ..common.fields import unknown_field
from ..core.errors import BadInput, Refusal
from ..core.field_text import integer, members, yes_no
from ..core.names import match
from ..core.pools import Pool, read_pool
from ..core.records import RuleData, RuleValue
from .operators import number
from .reading import as_name
from .schema import COUNTED, Schema


def write_by_hand(schema: Schema, old: RuleData | None, fields: dict[str, str]) -> RuleData:
    """The values that change. With no `old` ones, that is all of them."""
    fields = {as_name(key): text for key, text in fields.items()}
    written = {key: _read(schema, key, text) for key, text in fields.items()}
    for key in dict.fromkeys(key.removesuffix(".max") for key in fields):
        if (spec := schema.values[key]).type == "pool" and not spec.max:
            pool = Pool(number(old[key]), number(old[f"{key}.max"])) if old else Pool()
            numbers = zip((key, f"{key}.max"), read_pool(pool, key, key, fields), strict=True)
            written |= {part: each for part, each in numbers if each is not None}
    changed = schema.opened(written) if old is None else schema.settle(old, written)
    values = (old or {}) | changed
    for key, wanted in written.items():
        if values[key] != wanted:
            message = f"{key} stops at {values[key]}, so it cannot be {wanted}."
            raise Refusal("core.out-of-range", message)
    return changed


def _read(schema: Schema, key: str, text: str) -> RuleValue:
    if key not in schema.values:
        raise unknown_field(key, [key for key, it in schema.values.items() if not it.is_])
    spec = schema.values[key]
    if spec.is_:
        raise BadInput(f"{key} cannot be set. The game works it out as: {spec.is_}")
    try:
        if spec.kind in COUNTED:
            return integer(text)
        if spec.kind == "switch":
            return yes_no(text)
        words = members(text) if spec.kind == "list" else [text]
        if spec.choices:
            words = [match(word, {it: it for it in spec.choices}, "choice") for word in words]
    except BadInput as error:
        raise BadInput(f"{key}: {error}") from None
    return schema.fitted(key, tuple(words))
