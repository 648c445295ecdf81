"""Reading the text files that people hand us, however their editor saved them."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ...domain.core import limits
from ...domain.core.errors import BadInput
from ..storage.files import in_use

SAMPLE = 128  # the bytes that a stream's encoding is told from
_ADVICE = "Save it as UTF-8, or give its encoding, as in --encoding cp1251."
# Cyrillic or Greek that is read as cp1252 looks like Ìàðà. No Western word has only such letters.
_FOREIGN_WORD = r"\b[À-ÖØ-öø-ÿ]{3,}+\b"


class Text(NamedTuple):
    content: str
    encoding: str

    @property
    def notes(self) -> tuple[str, ...]:
        return encoding_notes(self.encoding)


def encoding_notes(encoding: str) -> tuple[str, ...]:
    """What an answer must say of a file's encoding: one legacy one is easily taken for another."""
    if not encoding or encoding.startswith("utf"):
        return ()
    return (
        f"This file is not Unicode, and was read as {encoding}. If its letters look wrong, "
        "undo what it added. Then save it as UTF-8, or give the right --encoding.",
    )


def typed_path(folder: Path, name: str) -> Path:
    """The file that a line names. Path.expanduser would raise for a name like ~rules.toml."""
    return folder / os.path.expanduser(name)  # noqa: PTH111


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        if in_use(path):  # closing it would drop our locks on it
            raise BadInput(f"{path} is a campaign or a database in use, and not a text file.")
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise BadInput(f"There is no file {path}.") from None
    except (OSError, ValueError) as error:
        cause = "it is a folder" if os.path.isdir(path) else getattr(error, "strerror", error)  # noqa: PTH112
        raise BadInput(f"{path} cannot be read: {cause}.") from None


def read_bytes(path: Path, most: int) -> bytes:
    with _opened(path) as file:
        return file.read(most)


def read_text(path: Path, encoding: str = "", most: int | None = None) -> Text:
    """A whole file of up to `most` bytes, by default as many as a script may have."""
    most = most or limits.SCRIPT_BYTES
    data = read_bytes(path, most + 1)
    check_size(len(data), most, str(path))
    return decode(data, str(path), encoding)


@contextmanager
def open_text(path: Path, encoding: str = "") -> Iterator[io.TextIOWrapper]:
    """A file of any size, as a stream. A byte that is not text reads as U+FFFD."""
    encoding = encoding or stream_encoding(read_bytes(path, SAMPLE))
    with _opened(path) as file:
        yield io.TextIOWrapper(file, encoding, "replace")


def opening(path: Path, encoding: str = "") -> str:
    """The start of a file, to tell its format by."""
    with open_text(path, encoding) as file:
        return file.read(64_000).lstrip("\ufeff")


def check_size(size: int, most: int, name: str) -> None:
    if size > most:
        raise BadInput(f"{name} is too large: {most // 10**6} MB at most.")


def long_line(text: str) -> int:
    """The number of the first line that is past the limit, or 0."""
    start = 0
    while (end := start + limits.LINE + 1) <= len(text):  # in strides, not line by line
        last_break = max(text.rfind(mark, start, end) for mark in "\r\n")
        if last_break < 0:
            return text.count("\n", 0, start) + 1
        start = last_break + 1
    return 0


def encoding_named(name: str) -> str:
    """Python's own name for the encoding that a user gives."""
    try:
        "a".encode(name)  # fails for a codec that is not for text, such as zlib
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise BadInput(
            f'There is no encoding "{name[:80]}". Some common ones: utf-8, utf-16, cp1252 '
            "(Western), cp1250 (Central European), cp1251 (Cyrillic), shift_jis (Japanese)."
        ) from None


def decode(data: bytes, name: str, encoding: str = "") -> Text:
    """Text with plain line ends."""
    given = bool(encoding)
    if not (encoding := encoding or _detected(data)):
        raise BadInput(f"{name} is in an unknown encoding, or is cut short. {_ADVICE}")
    if encoding == "utf-8":  # as text with one emoji in it, each copy would be four times as large
        data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise BadInput(f"{name} cannot be read as {encoding}. {_ADVICE}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise BadInput(f"{name} is not a text file: line {line} holds a NUL. {_ADVICE}")
    if not given and encoding == "cp1252" and (found := re.search(_FOREIGN_WORD, text)):
        word = found[0][:20]
        raise BadInput(f'{name} is in an unknown encoding: a word reads as "{word}". {_ADVICE}')
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return Text(text, encoding)


def stream_encoding(start: bytes) -> str:
    """The encoding of a stream. A few bytes show only which kind of Unicode it is."""
    found = _detected(start[:SAMPLE])
    return found if found.startswith(("utf-16", "utf-32")) else "utf-8-sig"


def _detected(data: bytes) -> str:
    """The encoding that charset-normalizer finds; nothing if it finds none.

    Given a free choice, it takes UTF-8 with a few ✓ for cp1252, and short cp1252 for UTF-16. So it
    is not asked about UTF-8, and is offered UTF-16 without a mark only for text with NULs.
    """
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    wide = data.count(0) > 1
    with suppress(UnicodeDecodeError):
        if not wide:
            data.decode("utf-8")
            return "utf-8"
    from charset_normalizer import from_bytes

    choices = ["utf_16", "utf_32", *(["utf_16_le", "utf_16_be", "utf_8"] if wide else ["cp1252"])]
    # The default threshold, 0.2, refuses ordinary French.
    match = from_bytes(data, cp_isolation=choices, threshold=0.4).best()
    return codecs.lookup(match.encoding).name if match else ""


def unfenced(text: str) -> str:
    """Text without the Markdown fence that it was pasted in. Its lines keep their numbers."""
    found = re.fullmatch(r"(?s)(\s*+)```\w* *(\r?\n.*\n)```\s*", text)
    return found[1] + found[2] if found else text
