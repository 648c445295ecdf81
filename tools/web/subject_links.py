"""Template filters that make a subject's name a link to all that is known of it."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import urlencode

from markupsafe import Markup, escape

from ...domain.core.state import State
from ...projections.narration import Narration
from ...projections.search import whole_word


def names_in(state: State) -> list[str]:
    """The names to link in a text that is no entry's. A player's state holds no secret one."""
    return [it.name for it in state.subjects.values()]


def link(name: str, at: str = "", entry: int = 0, label: str = "") -> Markup:
    """`at` is the point to show. `entry` is where the name stands, in case it has changed since."""
    query = {key: it for key, it in (("subject", name), ("at", at), ("entry", entry)) if it}
    tag = Markup('<a class="subject" href="about?{}">{}</a>')
    return tag.format(urlencode(query), label or name)


def linked(
    text: str,
    source: Narration | Iterable[str],
    at: str = "",
    draw: Callable[[str], Markup] = escape,
) -> Markup:
    """A text with its names as links: an entry's own subjects, or these names.

    Only words that are in the text become links, so the result tells nothing that it did not.
    """
    entry = 0
    if isinstance(source, Narration):
        entry, source = source.number, (*source.characters, *source.subjects)
    names = sorted((name for name in source if name in text), key=len, reverse=True)
    parts = re.split(f"({'|'.join(map(whole_word, names))})", text) if names else [text]
    return Markup().join(
        link(it, at, entry, draw(it)) if n % 2 else draw(it) for n, it in enumerate(parts)
    )


FILTERS = {"link": link, "linked": linked}
