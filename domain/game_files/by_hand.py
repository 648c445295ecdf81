"""`FIELD=VALUE` words on a game file's sheet or table. Here a value past its limits is refused."""

from ..common.fields import unknown_field
from ..core.errors import BadInput, Refusal
from ..core.field_text import integer, members, yes_no
from ..core.field_types import CharacterField, Scope
from ..core.names import match
from ..core.pools import Pool, read_pool
from ..core.records import RuleData, RuleValue
from ..core.state import State
from .operators import number
from .reading import as_name
from .schema import COUNTED, Schema
from .state import TOWARDS, towards


def write_by_hand(
    state: State, schema: Schema, old: RuleData | None, fields: dict[str, str]
) -> RuleData:
    """The values that change. With no `old` ones, that is all of them."""
    fields = {_key(state, schema, key): text for key, text in fields.items()}
    written = {key: _read(schema, key, text) for key, text in fields.items()}
    for key in dict.fromkeys(key.removesuffix(".max") for key in fields):
        if (spec := schema.values.get(key)) and spec.type == "pool" and not spec.max:
            pool = Pool(number(old[key]), number(old[f"{key}.max"])) if old else Pool()
            numbers = zip((key, f"{key}.max"), read_pool(pool, key, key, fields), strict=True)
            written |= {part: each for part, each in numbers if each is not None}
    changed = schema.opened(written) if old is None else schema.settle(old, written)
    values = (old or {}) | changed
    for key, wanted in written.items():
        if values[key] != wanted:
            message = (
                f"{key.partition(TOWARDS)[0]} stops at {values[key]}, so it cannot be {wanted}."
            )
            raise Refusal("core.out-of-range", message)
    return changed


def number_towards(state: State, schema: Schema, values: RuleData, typed: str) -> int | None:
    """What `bond.tull` is now. None for a field that is not kept per character."""
    if as_name(typed).rpartition(".")[0] not in schema.ties:
        return None
    return number(schema.current(values, _key(state, schema, typed)))


def _key(state: State, schema: Schema, typed: str) -> str:
    name, _, other = (key := as_name(typed)).rpartition(".")
    if name in schema.ties:
        return towards(state, name, CharacterField().parse(other, Scope(state)))
    if key not in schema.values:
        own = (key for key, it in schema.values.items() if not it.is_)
        raise unknown_field(key, [*own, *(f"{tie}.WHO" for tie in schema.ties)])
    return key


def _read(schema: Schema, key: str, text: str) -> RuleValue:
    spec = schema.spec(key)
    assert spec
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
