"""Prose and the spans in it, as beats. Pieces of one sentence, heading or table share a passage."""

import re
from dataclasses import dataclass

from . import inline
from .beats import Beat, Heading, Prose, Unread, unlinked, without_marks
from .comments import Part
from .moves import Dice
from .passages import goes_on, is_unfinished, joined

_UNCLOSED_SPAN = re.compile(r"(?i)`(iv-[a-z-]+:)")
_FULL_STOP = re.compile(r"(?<!\.)\.\s*$")
_LEADING_STOP = re.compile(r" *[.!?]+(?: +|$)")
_BLOCK_ID = re.compile(r" \^[0-9a-z]{6}$")  # which Obsidian adds to a paragraph that is linked to


@dataclass
class _Thread:
    """Text that later text may go on from. A comment has one apart from the text around it."""

    latest: int | None = None  # the index of its latest beat
    new_line: bool = False  # a line has begun since


@dataclass
class _Piece:
    """Prose that no span interrupts."""

    said: str
    after_span: bool = False
    span_name: str = ""  # the name that the span before it shows

    @property
    def has_words(self) -> bool:
        return bool(self.said.strip(" \t.,;"))


class ProseReader:
    """Adds the beats of a note's text to `beats`, part by part."""

    def __init__(self, beats: list[Beat]) -> None:
        self.beats = beats
        self.threads = {False: _Thread(), True: _Thread()}  # by whether it is in a comment
        self.level = 0  # of the heading that the line is, until its first words are read
        self.interrupted = False  # a span or a comment has come since the latest prose

    def read(self, part: Part, dice: Dice) -> None:
        """A part's prose and spans in order, but a span within a sentence waits for its end."""
        self._begin(part)
        first, *rest = inline.SPAN.split(part.text)
        piece, words, waiting = _Piece(""), [first], list[Beat]()
        for span, after in zip(rest[::2], rest[1::2], strict=True):
            found = inline.read(span, dice)
            waiting += (Beat(part.number, span, what, secret=part.secret) for what in found)
            name = inline.words_of(span)
            mid_sentence = bool(re.match(r"[\w,]", words[-1].rstrip()[-1:]))
            if mid_sentence and name:
                words.append(name + after)
            elif mid_sentence and _ends_a_sentence(after):
                words[-1:] = words[-1].rstrip(), after
            else:
                piece.said = "".join(words)
                self._add(part, piece, waiting)
                piece, words, waiting = _Piece("", True, name), [after], []
        piece.said = "".join(words)
        self._add(part, piece, waiting)

    def _begin(self, part: Part) -> None:
        if part.starts == "paragraph":
            self.threads[part.in_comment] = _Thread()
        if part.starts:
            self.threads[part.in_comment].new_line = True
            self.level = part.level
        else:
            self.threads[True] = _Thread()
            self.interrupted = True

    def _add(self, part: Part, piece: _Piece, spans: list[Beat]) -> None:
        if unclosed := _UNCLOSED_SPAN.search(piece.said):
            what = Unread(piece.said, f"The span {unclosed[1]} has no closing backtick.")
            self.beats.append(Beat(part.number, piece.said, what, secret=part.secret))
        else:
            self._add_prose(part, piece)
        self.beats += spans
        self.interrupted |= bool(spans)

    def _add_prose(self, part: Part, piece: _Piece) -> None:
        thread = self.threads[part.in_comment]
        earlier = self._latest_of(thread, secret=part.secret)
        same_line = None if thread.new_line else earlier
        text = _shown(piece, same_line, in_table=part.in_table)
        if earlier and self._goes_on_from(earlier, text, part, piece):
            punctuation = _punctuation(text, part, piece)
        else:
            earlier, punctuation = None, ""
            if same_line and _FULL_STOP.search(same_line.text[-40:]):
                text = re.sub(r"^ *\.(?= )", "", text)  # the span's own full stop
        if earlier and punctuation:
            # It belongs to the words before it. What follows the stop is a passage of its own.
            self._replace_latest(thread, earlier._replace(text=joined(earlier.text, punctuation)))
            earlier, text = None, text[len(punctuation) :]
        if not piece.has_words:
            return
        what: Heading | Prose
        if earlier:
            what = Prose(f"\n{text}" if thread.new_line else text, earlier.passage)
        elif self.level and not part.secret:
            what, self.level = Heading(text, self.level, passage=len(self.beats) + 1), 0
        else:
            what = Prose(text, passage=len(self.beats) + 1)
        self.threads[part.in_comment] = _Thread(latest=len(self.beats))
        self.interrupted = False
        self.beats.append(Beat(part.number, piece.said, what, secret=part.secret))

    def _goes_on_from(self, earlier: Heading | Prose, text: str, part: Part, piece: _Piece) -> bool:
        """Whether a piece, which reads as `text`, belongs to the passage before it."""
        if self.threads[part.in_comment].new_line:
            next_row = part.in_table and "|" in earlier.text
            wrapped = self.interrupted and is_unfinished(earlier.text) and goes_on(text)
            return isinstance(earlier, Prose) and not self.level and (next_row or wrapped)
        if not piece.after_span or part.in_table or isinstance(earlier, Heading):
            return True
        if is_unfinished(earlier.text):
            return True
        return piece.has_words and goes_on(text) and not _FULL_STOP.search(earlier.text[-40:])

    def _latest_of(self, thread: _Thread, *, secret: bool) -> Heading | Prose | None:
        """A thread's latest piece. Secret and open text never join."""
        if thread.latest is None:
            return None
        beat = self.beats[thread.latest]
        return (
            beat.what if beat.secret == secret and isinstance(beat.what, Heading | Prose) else None
        )

    def _replace_latest(self, thread: _Thread, what: Heading | Prose) -> None:
        assert thread.latest is not None
        self.beats[thread.latest] = self.beats[thread.latest]._replace(what=what)


def _ends_a_sentence(text: str) -> bool:
    """Whether text is the rest of a sentence: it starts in lower case, or with punctuation."""
    return text.lstrip()[:1].islower() or bool(re.match(r"\s*[.,;!?]", text))


def _shown(piece: _Piece, before: Heading | Prose | None, *, in_table: bool) -> str:
    """A piece as it will read: without links and code marks, and with a name that it needs."""
    mid_sentence = before is not None and is_unfinished(before.text)
    needs_name = mid_sentence or in_table or (goes_on(piece.said) and piece.said.strip(" ."))
    text = piece.span_name + piece.said if needs_name else piece.said
    return re.sub(" +", " ", without_marks(unlinked(_BLOCK_ID.sub("", text)), "`{1,9}"))


def _punctuation(text: str, part: Part, piece: _Piece) -> str:
    """The start of a piece that only closes the words before it."""
    if not piece.has_words:
        return text
    stop = _LEADING_STOP.match(text) if piece.after_span and not part.in_table else None
    return stop[0] if stop else ""
