"""The values of a sheet or of the table, and keeping them right: derived, and within limits."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from graphlib import TopologicalSorter

from ..core import limits
from ..core.commands import Chain
from ..core.errors import BadInput
from ..core.field_text import members, one_line
from ..core.names import listed
from ..core.records import RuleData, RuleValue
from .definition import Value
from .formula_syntax import GAP, names_like, parse_formula
from .formulas import Lookup
from .operators import FormulaProblem, as_list, number, shown
from .reading import as_name
from .state import TOWARDS, Result

COUNTED = ("number", "pool", "track")
STARTS_BY_FORMULA = (*COUNTED, "switch")


class Schema:
    def __init__(
        self,
        values: Mapping[str, Value],
        fixed: Mapping[str, Result],
        prefix: str,
        ties: Mapping[str, Value],
    ) -> None:
        self.ties = ties  # numbers that are kept towards each other character, once written
        self.values = values  # each maximum is among them, as `NAME.max`
        self.fixed = fixed  # constants, and the words that stand for themselves
        self.prefix = prefix  # that its names may have in its own formulas

    def spec(self, key: str) -> Value | None:
        name, _, other = key.partition(TOWARDS)
        return self.ties.get(name) if other else self.values.get(key)

    def current(self, values: RuleData, key: str) -> RuleValue:
        if key in values:
            return values[key]
        start = self.ties[key.partition(TOWARDS)[0]].start
        return self._tie(key, OwnValues(self, values).number(start or "0"), values)

    def _tie(self, key: str, value: RuleValue, values: RuleData) -> int:
        spec, lookup = self.ties[key.partition(TOWARDS)[0]], OwnValues(self, values)
        value = min(number(value), lookup.number(spec.max)) if spec.max else number(value)
        return max(value, lookup.number(spec.min)) if spec.min else value

    def _ties(self, written: RuleData, values: RuleData) -> RuleData:
        return {key: self._tie(key, it, values) for key, it in written.items() if TOWARDS in key}

    def reads(self, *formulas: str) -> set[str]:
        """The values that formulas may read."""
        found: set[str] = set()
        for name in (it for text in formulas if text for it in parse_formula(text).names):
            name = name.removeprefix(self.prefix)
            found.update(filter(names_like(name).fullmatch, self.values) if "{" in name else [name])
            found.update(gap.removeprefix(self.prefix) for gap in GAP.findall(name))
        return found & self.values.keys()

    @cached_property
    def _needs(self) -> dict[str, set[str]]:
        return {
            key: (self.reads(it.is_, it.min) - ({key} if "{" in it.is_ else set()))
            | ({f"{key}.max"} & self.values.keys())
            for key, it in self.values.items()
        }

    @cached_property
    def order(self) -> list[str]:
        """Each value after all that it needs. Raises `CycleError` if there is no such order."""
        starts = {
            k: self.reads(it.start) for k, it in self.values.items() if it.kind in STARTS_BY_FORMULA
        }
        needs = {key: each | starts.get(key, set()) for key, each in self._needs.items()}
        return list(TopologicalSorter(needs).static_order())

    @cached_property
    def _affected(self) -> dict[str, set[str]]:
        found = {key: {key} for key in self.order}
        for key in reversed(self.order):
            for needed in self._needs[key]:
                found[needed] |= found[key]
        return found

    @cached_property
    def _place(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self.order)}

    def settle(self, old: RuleData, written: RuleData, chain: Chain | None = None) -> RuleData:
        """What changes when some values are written. A number stops at its limits."""
        keys = {each for key in written for each in self._affected.get(key, ())}
        values = self._worked_out(sorted(keys, key=self._place.__getitem__), old, written, chain)
        changed = {key: values[key] for key in values if key in keys and values[key] != old[key]}
        ties = self._ties(written, values)
        return changed | {key: it for key, it in ties.items() if it != old.get(key)}

    def opened(self, written: RuleData) -> RuleData:
        """All values, from some of them. The rest are as they start."""
        values = self._worked_out(self.order, {}, written, None)
        return {key: values[key] for key in self.values} | self._ties(written, values)

    def _worked_out(
        self, keys: Iterable[str], old: RuleData, written: RuleData, chain: Chain | None
    ) -> RuleData:
        lookup = OwnValues(self, values := old | written, chain)
        for key in keys:
            spec = self.values[key]
            if spec.is_:
                result = lookup.number(spec.is_) if spec.type else lookup.evaluate(spec.is_)
                values[key] = tuple(map(str, result)) if isinstance(result, tuple) else result
            elif key not in values:
                values[key] = self._start(key, lookup)
            elif spec.type == "pool" and spec.max and old and key not in written:
                gained = number(values[f"{key}.max"]) - number(old[f"{key}.max"])
                values[key] = number(values[key]) + max(0, gained)
            if type(value := values[key]) is int:
                low, high = self.limits(key, lookup)
                value = value if high is None else min(value, high)
                values[key] = value if low is None else max(value, low)
        return values

    def limits(self, key: str, lookup: "OwnValues") -> tuple[int | None, int | None]:
        spec, high = self.values[key], lookup.values.get(f"{key}.max")
        low = lookup.number(spec.min) if spec.min else 0 if spec.type in ("pool", "track") else None
        return low, None if high is None else number(high)

    def _start(self, key: str, lookup: "OwnValues") -> RuleValue:
        spec = self.values[key]
        if spec.kind in COUNTED:
            unset = lookup.values[f"{key}.max"] if spec.type == "pool" else 0
            return lookup.number(spec.start) if spec.start else unset
        if spec.kind == "list":
            return self.fitted(key, tuple(members(spec.start.strip("[]"))))
        if spec.kind == "switch":
            return bool(spec.start and lookup.evaluate(spec.start))
        return self.fitted(key, spec.start or next(iter(spec.choices), ""))

    def fitted(self, key: str, result: Result) -> RuleValue:
        """A formula's result as the kind of value that `key` holds."""
        spec = self.spec(key)
        assert spec
        if spec.kind in COUNTED:
            try:
                return number(result)
            except FormulaProblem as problem:
                raise BadInput(f"The game file cannot set {key}: {problem}.") from None
        if spec.kind == "switch":
            return bool(result)
        texts = [
            one_line(shown(it)) for it in (as_list(result) if spec.kind == "list" else [result])
        ]
        if spec.choices:
            texts = list(dict.fromkeys(map(as_name, texts)))
            for text in sorted(set(texts) - set(spec.choices)):
                raise BadInput(f'{key} cannot be "{text[:80]}", only {listed(spec.choices, "or")}.')
        if len(texts) > limits.MEMBERS:
            raise BadInput(f"{key} is too long: a list has {limits.MEMBERS} members at most.")
        return tuple(texts) if spec.kind == "list" else texts[0]


class OwnValues(Lookup):
    """The names that a value's own formulas have: its neighbours, and the constants."""

    def __init__(self, schema: Schema, values: RuleData, chain: Chain | None = None) -> None:
        self._schema, self.values = schema, values
        self.chain = chain or Chain()

    def find(self, name: str) -> Result | None:
        found = self.values.get(name.removeprefix(self._schema.prefix))
        return self._schema.fixed.get(name) if found is None else found
