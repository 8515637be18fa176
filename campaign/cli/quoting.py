"""How `campaign shell` cuts a line into words, the same on every system.

Quotes hold words together, and one typed twice inside them stands for itself. A backslash is an
ordinary character, as Windows' paths need, and so is the apostrophe of D'Ávila.
"""

import re
from typing import NamedTuple

_CLOSING = {'"': '"', "'": "'", "“": "”"}  # A phone or a word processor curls the quotes.


class Word(NamedTuple):
    text: str
    start: int
    closed: bool = True
    """False if the line ends inside its quotes."""


def split(line: str) -> list[Word]:
    words, at = [], 0
    while at < len(line):
        if line[at].isspace():
            at += 1
        else:
            word, at = _word_at(line, at)
            words.append(word)
    return words


def quoted(text: str) -> str:
    """The text as one word."""
    if text and not re.search(r"""[\s"“]|(^|=)'|^[<>|]""", text):
        return text
    return '"' + text.replace('"', '""') + '"'


def _word_at(line: str, start: int) -> tuple[Word, int]:
    """The word, and where it ends."""
    text, at, closing = "", start, ""
    while at < len(line) and (closing or not line[at].isspace()):
        sign, following = line[at], line[at + 1 : at + 2]
        if sign == closing == following:
            text += sign
            at += 1
        elif sign == closing and not (sign == "'" and following.isalnum()):
            closing = ""
        elif not closing and sign in _CLOSING and (sign != "'" or text[-1:] in ("", "=")):
            closing = _CLOSING[sign]
        else:
            text += sign
        at += 1
    return Word(text, start, closed=not closing), at
