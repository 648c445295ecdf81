"""The sections of a note that their headings keep for the GM, such as `## GM notes`."""

import re

from ..titles import heads_secrets, is_for_the_gm, label
from .beats import TEXT_LEVEL, bare
from .comments import Part
from .markdown import SECRET_TAG, Fence

_LABEL = re.compile(r"(?:\*\*|__)?[^\W_][^.!?]{0,60}")


def hide_gm_sections(parts: list[Part | Fence]) -> tuple[list[Part | Fence], list[tuple[int, str]]]:
    """The parts with those sections secret, and the line and words of each such heading.

    A note's title is left alone: what it hides is the whole file.
    """
    tops = [it for it in parts if isinstance(it, Part) and it.level == 1 and it.starts]
    first = next((it for it in parts if not it.secret), None)
    title = first if tops == [first] else None
    found, headings, level = list[Part | Fence](), list[tuple[int, str]](), 0
    folded = 0  # the `<details>` that are open, in which people keep spoilers
    for part in parts:
        text = part.text.lower() if isinstance(part, Part) else ""
        folded += text.count("<details")
        part = part._replace(secret=True) if folded else part
        folded = max(0, folded - text.count("</details"))
        if isinstance(part, Part) and part.level and part.starts and not part.in_comment:
            tagged = bool(SECRET_TAG.search(part.text))
            # A heading in a spoiler is not part of the outline.
            if (tagged or not part.secret) and (not level or part.level <= level):
                words = bare(part.text[:300])
                level = part.level if tagged or (part is not title and is_for_the_gm(words)) else 0
                headings += [(part.number, words)] if level else []
        elif isinstance(part, Part) and part.starts and not part.in_comment:
            if not level and part.starts == "paragraph" and _heads_a_secret(part):
                level = TEXT_LEVEL
                headings.append((part.number, bare(part.text)))
            elif level == TEXT_LEVEL and not part.secret and _heads_a_session(part.text):
                level = 0
        found.append(part._replace(secret=True) if level else part)
    return found, headings


def _heads_a_secret(part: Part) -> bool:
    """As `**GM notes**` or `Secrets:` do, but not an item of a list, or the sentence `Next.`"""
    if part.secret and part.text[-1:].isalnum():  # the title of a callout, which has its own end
        return False
    return bool(_LABEL.fullmatch(part.text)) and heads_secrets(part.text)


def _heads_a_session(text: str) -> bool:
    """No other such line ends a secret, for the GM's notes have bold lines of their own."""
    found = not text.startswith(("-", "+", "* ")) and len(text) <= 100 and label(bare(text))
    return bool(found and found.plain) and not (text.endswith(".") or is_for_the_gm(bare(text)))
