"""Every error that a user can meet, with the exit status that it gives."""


class LedgerError(Exception):
    """The base of every error that campaign-ledger raises on purpose."""

    status = 2
    kind = "bad-input"

    def __reduce__(self) -> tuple[object, ...]:
        """For pickle, which would call `__init__` with the message alone."""
        return Exception.__new__, (type(self),), vars(self) | {"args": self.args}

    def as_data(self) -> dict[str, object]:
        """The error as `--json` and the web table give it."""
        return {"kind": self.kind, "message": str(self)}


class BadInput(LedgerError):
    """Text that cannot be understood: a typo, an unknown name, a malformed file."""


class Refusal(LedgerError):
    """A well-formed request that is not allowed. `rule` is a stable id."""

    status = 1
    kind = "refused"

    def __init__(self, rule: str, message: str, *, waivable: bool = False) -> None:
        super().__init__(message)
        self.rule = rule
        self.waivable = waivable

    def as_data(self) -> dict[str, object]:
        return super().as_data() | {"rule": self.rule, "waivable": self.waivable}


class Forbidden(Refusal):
    """Something that only the GM, or another player, may do."""

    kind = "forbidden"

    def __init__(self, message: str) -> None:
        super().__init__("core.forbidden", message)


class StorageError(LedgerError):
    """The campaign could not be read or written."""

    status = 3
    kind = "storage"
