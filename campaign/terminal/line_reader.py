"""Reading typed lines, with editing, history and Tab completion where there is a terminal.

prompt_toolkit is imported only here, and only once a person is really at a terminal.
"""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from campaign.base.text import printable
from campaign.terminal import output

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession


# A mistyped --secret counts too. So does every note, since any may be secret, now or later.
_MAY_BE_SECRET = re.compile(r"-se[cg]r|\bnot[ea]\b.*\b(add|edit)\b", re.IGNORECASE | re.DOTALL)


class Completion(NamedTuple):
    text: str
    replaces: int
    """How many characters before the cursor give way to `text`."""


Complete = Callable[[str], Iterable[Completion]]
"""Is given the text before the cursor."""


class LineReader:
    """The history is kept in memory, unless a file is given for it. No secret goes in the file."""

    def __init__(
        self, complete: Complete = lambda _text: (), history: Path | None = None, echo: bool = True
    ) -> None:
        self._complete = complete
        self._history = history
        self._echo = echo

    def read(self, prompt: str) -> str:
        """Raises EOFError when the input ends, and KeyboardInterrupt on Ctrl-C."""
        prompt = printable(prompt)
        if sys.stdin is None:
            raise EOFError
        if sys.stdin.isatty():
            return (self._editor.prompt(prompt) if self._editor else input(prompt)).strip()
        if not (line := sys.stdin.readline()):
            raise EOFError
        line = line.removeprefix("\ufeff").strip()  # PowerShell starts a pipe with this mark.
        if self._echo:  # As a terminal would, so that a piped game reads the same.
            output.show([output.Line(prompt + line, wrap=False)])
        return line

    @cached_property
    def _editor(self) -> "PromptSession[str] | None":
        if not sys.stdout.isatty() or os.environ.get("TERM") in ("dumb", "unknown"):
            return None
        return _editor(self._complete, self._history)


def forget_secrets(history: Path) -> None:
    """Takes out of a history file the secrets that an earlier release left there."""
    entries = re.split(r"(?=\n# )", history.read_bytes().decode(errors="replace"))
    kept = [it for it in entries if not _MAY_BE_SECRET.search(it)]
    if kept != entries:
        history.write_bytes("".join(kept).encode())


def _editor(complete: Complete, history: Path | None) -> "PromptSession[str]":
    from prompt_toolkit import PromptSession, completion
    from prompt_toolkit.document import Document
    from prompt_toolkit.history import FileHistory, InMemoryHistory
    from prompt_toolkit.output import create_output
    from prompt_toolkit.shortcuts import CompleteStyle

    class Completer(completion.Completer):
        def get_completions(
            self, document: Document, complete_event: completion.CompleteEvent
        ) -> Iterator[completion.Completion]:
            for found in complete(document.text_before_cursor):
                yield completion.Completion(printable(found.text), -found.replaces)

    class DiscreetHistory(FileHistory):
        def store_string(self, string: str) -> None:
            if not _MAY_BE_SECRET.search(string):
                super().store_string(string)

    output = create_output()
    # Asking a terminal where its cursor is delays every line, and only a menu needs to know.
    if hasattr(output, "enable_cpr"):
        output.enable_cpr = False
    return PromptSession(
        completer=Completer(),
        # A list under the line, since a menu would keep a third of a small screen empty.
        complete_style=CompleteStyle.READLINE_LIKE,
        history=DiscreetHistory(history) if history else InMemoryHistory(),
        output=output,
    )
