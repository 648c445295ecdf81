"""Cutting a line into words and its story, and quoting a word so that it cuts the same again."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..core import limits
from ..core.errors import BadInput
from ..core.names import fold

_QUOTE = '["“”„]'
_GROUP = re.compile(f'{_QUOTE}((?>[^"“”„]++|""|““|””|„„)*+){_QUOTE}')
_WORD = re.compile(f'\\s*+((?>[^\\s"“”„]++|{_GROUP.pattern})++)')
_COUNTED_DICE = r"(?!meter\.|gear\.)[^\s=]{0,200}?[dD][0-9%][^\s=]{0,200}[<>]="  # 8d10>=7 is no key
_KEY = re.compile(rf'(?!{_COUNTED_DICE})(?:--)?([^\s="“”„/\\-][^\s="“”„/\\]*)=')
_NEEDS_QUOTES = re.compile(r'[\s="“”„]|^-(?![0-9])|^[–—]$|^$')
STORY_MARKS = ("--", "–", "—")  # word processors turn the two hyphens into a dash
_LEAD = re.compile("^[\\s\ufeff]+")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Word(NamedTuple):
    text: str
    quoted: bool = False
    key: str = ""  # of `key=text`

    @property
    def bare(self) -> str:
        """What the word spells, if it can be a verb or a switch."""
        return "" if self.quoted or self.key else fold(self.text)


class Phrase(NamedTuple):
    words: tuple[Word, ...] = ()
    story: str = ""


def checked(text: str) -> str:
    """Text that can be stored."""
    if _SURROGATE.search(text):
        raise BadInput("That text is not valid Unicode. Check your terminal's encoding.")
    return text


def line_too_long() -> BadInput:
    return BadInput(f"That line is too long: {limits.LINE:,} characters at most.")


def tokenize(line: str) -> Phrase:
    """A line as words. A comment or a blank line has none."""
    if len(line) > limits.LINE:
        raise line_too_long()
    line = _LEAD.sub("", checked(line), 1).rstrip()
    if line.startswith("#"):
        return Phrase()
    words: list[Word] = []
    position = 0
    while found := _WORD.match(line, position):
        position = found.end()
        if found[1] in STORY_MARKS:
            return Phrase(tuple(words), _story(line[position:]))
        words.append(_word(found[1]))
    if position < len(line):
        raise BadInput(f"A quote is opened and never closed: {line[position:].strip()[:60]}")
    return Phrase(tuple(words))


class Unfinished(NamedTuple):
    """The word that a half-typed line ends in, with its places in the line."""

    key: str
    text: str  # without its quotes, the last of which may still be open
    start: int
    value_start: int  # after `key=`
    member_start: int  # after a list's last comma outside quotes
    member: str  # the text from there on


def last_word(line: str) -> Unfinished:
    start, comma, quoted = 0, 0, False
    for index, mark in enumerate(line, 1):
        if mark in _QUOTE[1:-1]:
            quoted = not quoted
        elif not quoted and mark.isspace():
            start = index
        elif not quoted and mark == ",":
            comma = index
    key = _KEY.match(line, start)
    value = key.end() if key else start
    closed = line + '"' if quoted else line
    member = max(value, comma)
    word = _word(closed[start:])
    return Unfinished(
        word.key, word.text, start, value, member, _GROUP.sub(_ungroup, closed[member:])
    )


def _word(raw: str) -> Word:
    key = _KEY.match(raw) if "=" in raw else None
    text, groups = _GROUP.subn(_ungroup, raw[key.end() :] if key else raw)
    return Word(text, groups > 0, fold(key[1]) if key else "")


def _ungroup(group: re.Match[str]) -> str:
    return re.sub(f"({_QUOTE})\\1", r"\1", group[1])


def _story(text: str) -> str:
    story = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    if len(story) > limits.STORY:
        raise BadInput(f"That story is too long: {limits.STORY:,} characters at most.")
    return story


def quote(text: str, *, always: bool = False) -> str:
    """Text as one word. Inside quotes, a quotation mark is doubled."""
    if always or _NEEDS_QUOTES.search(text):
        return '"' + re.sub(_QUOTE, r"\g<0>\g<0>", text) + '"'
    return text


def untokenize(phrase: Phrase) -> str:
    """A line that cuts into the same words."""
    words = [_written(word) for word in phrase.words]
    if phrase.story:
        words += ["--", phrase.story]
    return " ".join(words)


def _written(word: Word) -> str:
    text = quote(word.text, always=True) if word.quoted else word.text
    return f"{word.key}={text}" if word.key else text


def joined(arguments: Sequence[str]) -> str:
    """The line that a terminal's arguments stand for, now that its shell has taken the quotes."""
    words: list[str] = []
    for index, argument in enumerate(arguments):
        if argument == "--":
            return " ".join([*words, *arguments[index:]])
        key = _KEY.match(argument)
        if not (index or key):  # no verb has a space, so this is a whole line in quotes
            words.append(argument)
            continue
        start, text = (key[0], argument[key.end() :]) if key else ("", argument)
        # Curly quotes pass through a shell, and go on grouping the words between them.
        as_typed = _GROUP.fullmatch(text) or not re.search(r'[\s"]|^$', text)
        words.append(argument if as_typed else start + quote(text, always=True))
    return " ".join(words)
