"""Text that other people wrote: how to read it, and how to show it safely."""

import codecs
import re
import shlex
import sys
from collections.abc import Callable, Iterable
from math import floor, log10

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Control codes but tab and newline, marks that reorder text, and halves of characters.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain_bytes(data: bytes) -> bytes:
    """A text file as Unix would have saved it: no byte order mark, no UTF-16, no CR."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            data = data.decode(encoding, errors="replace").encode()
            break
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def decode(data: bytes) -> str:
    """The text of a file, however it was saved."""
    data = plain_bytes(data)
    return data.decode(encoding_of(data), errors="replace")


def encoding_of(data: bytes) -> str:
    """One that keeps a byte order mark, so that the file can be written back as it was."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def printable(text: str) -> str:
    """`text` with its control codes written out, so that a terminal shows and never obeys them."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def counted(number: float, noun: str) -> str:
    """Such as `1 game` or `1,200 games`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def move_name(index: int | None) -> str:
    """Such as `move 1`. People count from 1, and a game's record from 0."""
    return "the start" if index is None else f"move {index + 1}"


def listed(words: Iterable[object], most: int | None = None, joint: str = "and") -> str:
    """Such as `fox, hare and otter`, or with at `most` one, `fox and 2 more`."""
    every = [*map(str, words)]
    if most and every[most:]:
        every[most:] = [f"{len(every) - most:,} more"]
    return f" {joint} ".join(filter(None, (", ".join(every[:-1]), *every[-1:])))


def chance(share: float) -> str:
    """In percent, but never as none or as a certainty."""
    return "<1%" if share <= 0.005 else ">99%" if share >= 0.995 else f"{share:.0%}"


def duration(seconds: float) -> str:
    for unit, size in ("day", 86_400), ("hour", 3600), ("minute", 60):
        if seconds >= 2 * size:
            return counted(round(seconds / size), unit)
    return counted(max(round(seconds), 1), "second")


def as_sentence(text: str) -> str:
    """With a capital, unless it starts with something like a file's name."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text


def quoted(text: str, speaker: str = "") -> str:
    """A bot's or a compiler's words, marked so that they cannot pass for the arena's."""
    return "\n".join(f"  {speaker}| {line}" for line in printable(text).rstrip().split("\n"))


def with_output(message: str, output: str) -> str:
    return f"{message}\n{quoted(output)}" if output.strip() else message


def for_shell(*words: object) -> str:
    """Words as the user must type them here. cmd.exe knows only double quotes."""
    texts = map(str, words)
    return " ".join(map(_for_windows, texts)) if sys.platform == "win32" else shlex.join(texts)


def _for_windows(word: str) -> str:
    if re.fullmatch(r"[\w.:/\\=+-][\w.:/\\=+@-]*", word):
        return word
    # Backslashes before a quote would escape it.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'


def figure(number: float) -> str:
    """To one decimal, unless it is whole."""
    return f"{number:.1f}".removesuffix(".0")


def decimal(number: float) -> str:
    """To six decimals at most, and never as a power of ten."""
    return f"{number:z,.6f}".rstrip("0").removesuffix(".")


def writer_for(points: Iterable[float | None]) -> Callable[[float | None], str]:
    """Points may be of any size. It writes them with decimals enough to tell these apart."""
    known = [each for each in points if each is not None] or [0]
    decimals = min(max(2 - floor(log10(max(known) - min(known) or 1)), 1), 6)
    return lambda number: "–" if number is None else f"{number:z,.{decimals}f}"
