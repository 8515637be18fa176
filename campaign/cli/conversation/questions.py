"""Asking the GM things, unless the line just typed has answered them already."""

import re
from collections.abc import Collection, Sequence
from typing import TypeVar

from campaign.cli import terminal
from campaign.cli.line_reader import LineReader
from campaign.i18n import _
from campaign.text import fitting, fold

T = TypeVar("T")

_MOST_WORDS = 12
_FIRST_WORD = re.compile(r'\s*(?:"([^"]*)"|(\S+))\s*')


class Cancelled(Exception):
    """A question that needed an answer was left blank."""


class Questions:
    """`ahead` is the rest of the line: `tokens horde -2 the bridge burns` is asked nothing."""

    def __init__(self, reader: LineReader, line: str) -> None:
        self._reader = reader
        self._asked = False
        self.ahead = line.strip()

    def word(self, question: str) -> str:
        return self._required(self._next_word() or self._ask(question))

    def text(self, question: str) -> str:
        """Takes all that is left of the line."""
        return self._required(self.rest() or self._ask(question))

    def optional(self, question: str) -> str:
        """Not asked of someone who typed everything else in one breath."""
        return self.rest() or (self._ask(question) if self._asked else "")

    def always(self, question: str) -> str:
        """Asks whatever was typed before. The answer may be blank."""
        return self._ask(question)

    def name(self, names: Collection[str], take: bool = True) -> str:
        """The most words at the start of the line that fit a name. They need no quotes."""
        quoted = self.ahead.startswith('"')
        words = [self._first_word()[0]] if quoted else self.ahead.split()[:_MOST_WORDS]
        for length in range(len(words), 0, -1):
            typed = " ".join(words[:length])
            if any(_stands_for(typed, name) for name in fitting(typed, names)):
                if take:
                    after = self.ahead.split(None, length)[length:]
                    self.ahead = self._first_word()[1] if quoted else "".join(after)
                return typed
        return ""

    def choice(self, question: str, options: Sequence[tuple[str, T]]) -> T | str:
        """An option, by its number or its label; anything else comes back as it was typed."""
        labels = [label for label, _value in options]
        return self._choose(question, options, self.name(labels) or self._next_word())

    def last_choice(self, question: str, options: Sequence[tuple[str, T]]) -> T | str:
        """As `choice`, taking all that is left of the line."""
        return self._choose(question, options, self.rest())

    def _choose(self, question: str, options: Sequence[tuple[str, T]], typed: str) -> T | str:
        if not typed:
            rows = [(at, label) for at, (label, _value) in enumerate(options, 1)]
            terminal.show([terminal.Grid(["", ""], rows, indent=2)] if rows else [])
            typed = self._required(self._ask(question))
        for at, (label, value) in enumerate(options, 1):
            if fold(typed) in (str(at), fold(label)):
                return value
        return typed

    def _first_word(self) -> tuple[str, str]:
        """With what follows it."""
        found = _FIRST_WORD.match(self.ahead)
        return (found[1] or found[2] or "", self.ahead[found.end() :]) if found else ("", "")

    def _next_word(self) -> str:
        word, self.ahead = self._first_word()
        return word

    def rest(self) -> str:
        rest, self.ahead = self.ahead, ""
        return _unquoted(rest)

    def _ask(self, question: str) -> str:
        self._asked = True
        return _unquoted(self._reader.read(f"{question} > "))

    @staticmethod
    def _required(answer: str) -> str:
        if not answer:
            raise Cancelled(_("Nothing was done."))
        return answer


def _stands_for(typed: str, name: str) -> bool:
    """Dice must not pass for a part of a name such as "Legion 12"."""
    if not any(map(str.isalpha, typed)):
        return fold(typed) == fold(name)
    return " " not in typed or f" {fold(typed)} " in f" {fold(name)} "


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text
