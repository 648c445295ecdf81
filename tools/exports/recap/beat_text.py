"""Beats as Markdown."""

from collections.abc import Callable, Iterable
from itertools import groupby

from .beats import Beat
from .chat_text import marked, plain, story_lines
from .sentences import joined


def _italic(story: str) -> str:
    return " ".join(f"*{line}*" for line in story_lines(story) if line)


def _lead(beat: Beat) -> str:
    """What stands before the story."""
    return plain(joined(beat.clauses) or (beat.about and f"{beat.about}:"))


def inline(beat: Beat) -> str:
    """A beat within a line. Only a note is in Markdown, so it has no sentence to stand out from."""
    lines = story_lines(beat.story, markdown=True) if beat.markdown else [_italic(beat.story)]
    return marked(" ".join(filter(None, (_lead(beat), *lines))), secret=beat.secret)


def paragraphs(beat: Beat) -> list[str]:
    """A beat as the GM's own prose."""
    lines = story_lines(beat.story, markdown=beat.markdown)
    found = ["\n".join(own) for filled, own in groupby(lines, bool) if filled] or [""]
    found[0] = f"{_lead(beat)} {found[0]}".strip()
    return [marked(it, secret=beat.secret) for it in found if it]


def merged(beats: Iterable[Beat], related: Callable[[Beat, Beat], bool]) -> list[Beat]:
    """Neighbours without a story share their sentences."""
    found: list[Beat] = []
    for beat in beats:
        last = found[-1] if found else None
        if (
            last
            and not (last.story or beat.story)
            and last.secret == beat.secret
            and related(last, beat)
        ):
            found[-1] = last._replace(clauses=last.clauses + beat.clauses)
        else:
            found.append(beat)
    return found
