"""Showing where the words of a search stand in a text."""

import re

from markupsafe import Markup

from ...projections.search import word_start

_EXCERPT, _LEAD = 400, 120  # characters in all, and before the first word


class FoundWords:
    def __init__(self, typed: str) -> None:
        words = sorted(re.findall(r"\w+", typed), key=len, reverse=True)
        starts = map(word_start, words)
        self._pattern = re.compile(f"({'|'.join(starts) or '(?!)'})", re.IGNORECASE)

    def marked(self, text: str) -> Markup:
        parts = enumerate(self._pattern.split(text))
        return Markup().join(
            Markup("<mark>{}</mark>").format(it) if n % 2 else it for n, it in parts
        )

    def excerpt(self, text: str) -> str:
        """Of a long story, the part around the first word."""
        if len(text) <= _EXCERPT:
            return text
        found = self._pattern.search(text)
        start = max(0, found.start() - _LEAD) if found else 0
        before, after = "…" if start else "", "…" if text[start + _EXCERPT :] else ""
        return f"{before}{text[start : start + _EXCERPT]}{after}"
