"""The one way in which the program says no, and those in which it speaks up and goes on."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar

on_warning: ContextVar[Callable[[str], None]] = ContextVar("on_warning", default=lambda _text: None)
on_notice: ContextVar[Callable[[str], None]] = ContextVar("on_notice", default=lambda _text: None)
on_long_wait: ContextVar[Callable[[str], AbstractContextManager[Callable[[str], None]]]] = (
    ContextVar("on_long_wait", default=lambda _label: nullcontext(lambda _label: None))
)
"""These are set by whoever has a person to tell."""
echoes_names: ContextVar[bool] = ContextVar("echoes_names", default=True)


def warn(message: str) -> None:
    on_warning.get()(message)


def notify(message: str) -> None:
    """Says how something typed was understood."""
    on_notice.get()(message)


def notify_taken_for(typed: str, name: str) -> None:
    """Shows the whole name that a short form was taken for."""
    if echoes_names.get():
        notify(f'"{typed}": {name}')


def long_wait(label: str) -> AbstractContextManager[Callable[[str], None]]:
    """Shows that work goes on. Call what it yields to change the label."""
    return on_long_wait.get()(label)


class Refusal(Exception):
    """Something was not done. The message names the cause and the way out, already translated."""

    def __init__(self, message: str, problems: Iterable[str] = ()) -> None:
        self.message = message
        self.problems = tuple(problems)
        super().__init__("\n".join([message, *(f"  - {problem}" for problem in self.problems)]))
