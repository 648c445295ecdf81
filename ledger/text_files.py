"""Reading the text files that people hand us, however their editor saved them."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..domain.core import limits
from ..domain.core.errors import BadInput

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STRAY = re.compile("[\udc80-\udcff]")


def _in_use(path: Path) -> bool:
    """Whether this is a database that is open, or the index beside one.

    Closing any handle on those drops this process's locks. Another program would then take itself
    for the last one there and remove the log, and entries that either had acknowledged be lost.
    """
    return os.path.lexists(os.path.realpath(path).removesuffix("-shm") + "-shm")


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        if _in_use(path):
            raise BadInput(f"{path} is a campaign or a database in use, and not a text file.")
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise BadInput(f"There is no file {path}.") from None
    except (OSError, ValueError) as error:
        cause = "it is a folder" if os.path.isdir(path) else getattr(error, "strerror", error)  # noqa: PTH112
        raise BadInput(f"{path} cannot be read: {cause}.") from None


def read_bytes(path: Path, most: int = limits.SCRIPT_BYTES + 1) -> bytes:
    with _opened(path) as file:
        return file.read(most)


def opening(path: Path) -> str:
    """The start of a file, well enough decoded to tell its format by."""
    data = read_bytes(path, 64_000)
    return data.decode(_encoding(data), "replace").lstrip("\ufeff").replace("\r", "\n")


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a Unicode file of any size. A byte that is not text reads as U+FFFD."""
    encoding = _encoding(read_bytes(path, 2000)).replace("utf-8", "utf-8-sig")
    with _opened(path) as file:
        yield from io.TextIOWrapper(file, encoding, "replace")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def check_size(size: int, name: str) -> None:
    if size > limits.SCRIPT_BYTES:
        raise BadInput(f"{name} is too large: {limits.SCRIPT_BYTES // 10**6} MB at most.")


def decode(data: bytes, name: str) -> str:
    """Text with plain line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    check_size(len(data), name)
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise BadInput(f"{name} is cut short, or is not the {encoding} it seems.") from None
        text = _legacy(data)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise BadInput(
            f"{name} is not a text file: line {line} holds a NUL. Save it as plain text, in UTF-8."
        )
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Text without the Markdown fence that it was pasted in. Its lines keep their numbers."""
    found = re.fullmatch(r"(?s)(\s*+)```\w* *(\r?\n.*\n)```\s*", text)
    return found[1] + found[2] if found else text


def _legacy(data: bytes) -> str:
    """Windows-1252, or UTF-8 into which some of that was pasted."""
    text = data.decode("utf-8", "surrogateescape")
    strays = len(_STRAY.findall(text))
    sound = len(text) - len(text.encode("ascii", "ignore")) - strays
    if sound < strays and not data.startswith(codecs.BOM_UTF8):
        return data.decode("cp1252", "replace")
    return _STRAY.sub(lambda it: bytes([ord(it[0]) & 0xFF]).decode("cp1252", "replace"), text)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each plain letter.
    sample = data[:2000]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) / 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"
