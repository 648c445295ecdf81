"""A pool: a number that is spent down to 0 and restored up to its maximum."""

from .commands import at_least
from .errors import Refusal
from .field_text import integer
from .records import Record


class Pool(Record, frozen=True):
    value: int = 0
    max: int = 0  # 0 until a sheet gives one

    def full(self) -> "Pool":
        return Pool(self.max, self.max)

    def written(self, value: int | None, maximum: int | None = None) -> "Pool":
        """This pool with whichever of the two numbers is given."""
        return Pool(
            self.value if value is None else value, self.max if maximum is None else maximum
        )

    def __str__(self) -> str:
        return f"{self.value}/{self.max}"


def read_pool(
    pool: Pool, label: str, key: str, fields: dict[str, str]
) -> tuple[int | None, int | None]:
    """The value and maximum that `KEY` and `KEY.max` write; None for one that they leave alone.

    A pool with no maximum yet starts full, whichever of the two is given.
    """
    value, maximum = (integer(fields[k]) if k in fields else None for k in (key, f"{key}.max"))
    at_least(0, value or 0, label)
    at_least(0, maximum or 0, f"Maximum {label}")
    if maximum is None and not pool.max:
        maximum = value
    if value is None and maximum is not None and (maximum < pool.value or not pool.max):
        value = maximum
    if (new := pool.written(value, maximum)).value > new.max:
        raise Refusal(
            "core.out-of-range",
            f"{label} stops at {new.max}, so it cannot be {new.value}. "
            f"To raise the limit as well: {key}.max={new.value}",
        )
    return value, maximum
