"""A party from a spreadsheet: a row for each character, and columns named as fields."""

from .characters import enter
from .rows import Sheet, header_of, read

__all__ = ["Sheet", "enter", "header_of", "read"]
