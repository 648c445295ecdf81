"""Add what is newly public to the record. Nothing is ever taken out of it."""

from tests.surface.facts import PARTS
from tests.surface.test_surface import record_of, recorded

for name, part in PARTS.items():
    lines = sorted(recorded(name) | set(part()))
    record_of(name).write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")
