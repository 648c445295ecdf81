"""Template filters that make a subject's name a link to all that is known of it."""

import re
from collections.abc import Iterable
from urllib.parse import urlencode

from markupsafe import Markup

from ...projections.narration import Narration
from ...projections.search import whole_word


def link(name: str, at: str = "", entry: int = 0) -> Markup:
    """`at` is the point to show. `entry` is where the name stands, in case it has changed since."""
    query = {key: it for key, it in (("subject", name), ("at", at), ("entry", entry)) if it}
    return Markup('<a class="subject" href="about?{}">{}</a>').format(urlencode(query), name)


def linked(text: str, source: Narration | Iterable[str], at: str = "") -> Markup:
    """A text with its names as links: an entry's own subjects, or these names.

    Only words that are in the text become links, so the result tells nothing that it did not.
    """
    entry = 0
    if isinstance(source, Narration):
        entry, source = source.number, (*source.characters, *source.subjects)
    names = sorted((name for name in source if name in text), key=len, reverse=True)
    parts = re.split(f"({'|'.join(map(whole_word, names))})", text) if names else [text]
    return Markup().join(link(it, at, entry) if n % 2 else it for n, it in enumerate(parts))


FILTERS = {"link": link, "linked": linked}
