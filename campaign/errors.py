"""The one way in which the program says no, and those in which it speaks up and goes on."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar

on_warning: ContextVar[Callable[[str], None]] = ContextVar("on_warning", default=lambda _text: None)
on_notice: ContextVar[Callable[[str], None]] = ContextVar("on_notice", default=lambda _text: None)
"""Both are set by whoever has a person to tell."""


def warn(message: str) -> None:
    on_warning.get()(message)


def notify(message: str) -> None:
    """Says how something typed was understood."""
    on_notice.get()(message)


class Refusal(Exception):
    """Something was not done. The message names the cause and the way out, already translated."""

    def __init__(self, message: str, problems: Iterable[str] = ()) -> None:
        self.message = message
        self.problems = tuple(problems)
        super().__init__("\n".join([message, *(f"  - {problem}" for problem in self.problems)]))
