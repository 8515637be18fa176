"""Asking the GM things, unless the line just typed has answered them already."""

import re
import sys
from collections.abc import Sequence
from typing import TypeVar

from campaign.cli import terminal
from campaign.i18n import _
from campaign.text import fold, printable

T = TypeVar("T")

_FIRST_WORD = re.compile(r'\s*(?:"([^"]*)"|(\S+))\s*')


class Cancelled(Exception):
    """A question that needed an answer was left blank."""


def read_line(prompt: str) -> str:
    line = input(printable(prompt))
    if not sys.stdin.isatty():
        print(printable(line))  # As a terminal would, so that a piped game reads the same.
    return line.strip()


class Questions:
    """`ahead` is the rest of the line: `tokens horde -2 the bridge burns` is asked nothing."""

    def __init__(self, ahead: str = "") -> None:
        self._ahead = ahead.strip()
        self._asked = not self._ahead

    @property
    def answered_ahead(self) -> bool:
        return bool(self._ahead)

    def word(self, question: str) -> str:
        return self._required(self._next_word() or self._ask(question))

    def text(self, question: str) -> str:
        """Takes all that is left of the line."""
        return self._required(self._rest() or self._ask(question))

    def optional(self, question: str) -> str:
        """Not asked of someone who typed everything else in one breath."""
        return self._rest() or (self._ask(question) if self._asked else "")

    def choice(self, question: str, options: Sequence[tuple[str, T]]) -> T | str:
        """An option, by its number or its label; anything else comes back as it was typed."""
        labels = sorted((label for label, _value in options), key=len, reverse=True)
        return self._choose(question, options, self._leading(labels) or self._next_word())

    def last_choice(self, question: str, options: Sequence[tuple[str, T]]) -> T | str:
        """As `choice`, taking all that is left of the line."""
        return self._choose(question, options, self._rest())

    def _choose(self, question: str, options: Sequence[tuple[str, T]], typed: str) -> T | str:
        if not typed:
            rows = [(at, label) for at, (label, _value) in enumerate(options, 1)]
            terminal.show([terminal.Grid(["", ""], rows, indent=2)] if rows else [])
            typed = self._required(self._ask(question))
        for at, (label, value) in enumerate(options, 1):
            if fold(typed) in (str(at), fold(label)):
                return value
        return typed

    def _leading(self, labels: Sequence[str]) -> str:
        """A label of several words needs no quotes."""
        words = self._ahead.split()
        for label in labels:
            length = len(label.split())
            if fold(" ".join(words[:length])) == fold(label):
                self._ahead = " ".join(words[length:])
                return label
        return ""

    def _next_word(self) -> str:
        found = _FIRST_WORD.match(self._ahead)
        self._ahead = self._ahead[found.end() :] if found else ""
        return (found[1] or found[2] or "") if found else ""

    def _rest(self) -> str:
        rest, self._ahead = self._ahead, ""
        return _unquoted(rest)

    def _ask(self, question: str) -> str:
        self._asked = True
        return _unquoted(read_line(f"{question} > "))

    @staticmethod
    def _required(answer: str) -> str:
        if not answer:
            raise Cancelled(_("Nothing was done."))
        return answer


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text
