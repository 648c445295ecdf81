"""Loot from a spreadsheet: a row for each item, with how many there are and who carries them."""

from .items import enter
from .rows import Header, Loot, header_of, read

__all__ = ["Header", "Loot", "enter", "header_of", "read"]
