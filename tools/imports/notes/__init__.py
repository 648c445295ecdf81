"""Markdown notes: which are sessions, which tell of people and places, and which are prep."""

from .notebook import Notebook

__all__ = ["Notebook"]
