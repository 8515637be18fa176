"""The one decoder of bytes to text, for rosters, rules files and piped input."""

import codecs
import re
from contextlib import suppress
from itertools import islice

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What Excel's CSV, CSV (Macintosh) and CSV (MS-DOS) write in Brazil and in English.
_LEGACY = ("cp1252", "mac_roman", "cp850")
_LIKELY = re.compile("[áàâãçéêíóôõúüñ]|(?<![a-z])[ÁÀÂÃÇÉÊÍÓÔÕÚ]|(?<=[0-9Nn])[ºª°]")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19]")
_LINES_TO_WEIGH = 2000


def decode(content: bytes) -> str | None:
    """The text, in whichever encoding it was saved; None if it is no text at all."""
    try:
        text = content.decode(wide) if (wide := _wide_encoding(content)) else _narrow(content)
    except UnicodeDecodeError:
        return None
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")
    return None if _NOT_TEXT.search(text) else text


def _wide_encoding(content: bytes) -> str | None:
    if marked := next((name for mark, name in _MARKS if content.startswith(mark)), None):
        return marked
    start = content[:400]
    for zeros, name in ((start[1::2], "utf-16-le"), (start[::2], "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2:
            return name
    return None


def _narrow(content: bytes) -> str:
    """Line by line where need be, since a file edited in two programs may mix two encodings."""
    with suppress(UnicodeDecodeError):
        return _repaired(content.decode("utf-8-sig"))
    lines = content.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    sample = b"".join(islice((line for line in lines if _as_utf8(line) is None), _LINES_TO_WEIGH))
    legacy = max(_LEGACY, key=lambda name: len(_LIKELY.findall(sample.decode(name, "replace"))))
    return "".join(_as_utf8(line) or line.decode(legacy) for line in lines)


def _as_utf8(line: bytes) -> str | None:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return None


def _repaired(text: str) -> str:
    """`ExÃ©rcito` is UTF-8 that a program read as Windows text, and saved again."""
    if not re.search("Ã[¡-º]", text):
        return text
    with suppress(UnicodeError):
        return text.encode("cp1252").decode()
    return text
