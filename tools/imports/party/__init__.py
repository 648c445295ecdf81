"""A party from a spreadsheet: a row for each character, and columns named as fields."""

from .characters import enter
from .rows import Sheet, read

__all__ = ["Sheet", "enter", "read"]
