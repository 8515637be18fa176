"""campaign shell: every command at one prompt, in one process that has done its imports.

Quotes hold words together, and one typed twice inside them stands for itself. A backslash is an
ordinary character, as Windows' paths need, and so is the apostrophe of D'Ávila.
"""

import contextvars
import gc
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click
from click.shell_completion import ShellComplete

from campaign.app.root import execute, root
from campaign.base.errors import Refusal
from campaign.base.files import typed_path
from campaign.base.i18n import _
from campaign.base.language import fold, language
from campaign.base.text import excerpt
from campaign.terminal import output
from campaign.terminal.command import Invocation, command
from campaign.terminal.line_reader import Completion, LineReader, forget_secrets

_PROMPT = "campaign> "
_LEAVE = ("exit", "quit", "sair")
_HELP = ("help", "ajuda", "?")
_CLEAR = ("cls", "clear", "limpar")
_WRONG_USAGE = 2

_inside = contextvars.ContextVar("inside", default=False)

_CLOSING = {'"': '"', "'": "'", "“": "”"}  # A phone or a word processor curls the quotes.


@command("shell", conversation=True)
def shell(app: Invocation) -> None:
    """One prompt for the whole evening.

    Type any command, without the word campaign. Tab completes commands and names, and the up arrow
    brings back earlier lines. cd changes the folder, and exit leaves.

    It also runs lines from a pipe or a file, and stops at the first that fails.

    campaign shell
    """
    if _inside.get():
        raise Refusal(_("This is the shell already. For another campaign, use cd or -f FILE."))
    gc.enable()  # Unlike the other commands, this one runs all evening.
    evening = _Shell(app.file and app.file.absolute())
    if sys.stdin.isatty():
        evening.converse()
    else:
        click.get_current_context().exit(evening.follow_script())


class _Shell:
    def __init__(self, file: Path | None) -> None:
        self._file = file

    def converse(self) -> None:
        reader = LineReader(self._complete, _history_file())
        output.show([_("Type a command, such as status. help lists them all, and exit leaves.")])
        with suppress(EOFError):
            while True:
                with suppress(KeyboardInterrupt):
                    self._obey(reader.read(_PROMPT))

    def follow_script(self) -> int:
        reader = LineReader(echo=False)
        with suppress(EOFError):
            while True:
                if status := self._obey(line := reader.read("")):
                    stopped = _("Stopped at this line: {line}", line=excerpt(line))
                    output.show([output.Line(stopped, wrap=False)], stderr=True)
                    return status
        return 0

    def _obey(self, line: str) -> int:
        """Gives the exit status. Raises EOFError when asked to leave."""
        words = [] if line.startswith("#") else split(line)
        if fault := _fault_in(line, words):
            output.error(fault)
            return _WRONG_USAGE
        if not (arguments := _arguments(words)):
            return 0
        first = fold(arguments[0])
        if first in _LEAVE:
            raise EOFError
        if first in _CLEAR:
            output.clear()
            return 0
        if first == "cd":
            return _change_folder(" ".join(arguments[1:]))
        if first in _HELP:
            arguments = [*arguments[1:], "--help"]
        # In a context of its own, so that nothing of one command reaches the next.
        context = contextvars.copy_context()
        context.run(_inside.set, True)
        return context.run(execute, arguments, self._file, language())

    def _complete(self, line: str) -> Iterator[Completion]:
        words = split(line + "x")  # So that the last word is the one being typed.
        typed, start = words[-1].text[:-1], words[-1].start
        before = _arguments(words[:-1])
        if before[:1] and before[0] in _HELP:
            before = before[1:]
        flag = typed.partition("=")[0] + "=" if typed.startswith("-") and "=" in typed else ""
        for text in self._offers(before, typed, typed.removeprefix(flag)):
            yield Completion(flag + quoted(text), len(line) - start)

    def _offers(self, before: list[str], typed: str, value: str) -> Iterator[str]:
        if before == ["cd"]:
            yield from (it for it in _paths(typed) if it.endswith(os.sep))
            return
        given = ["--file", str(self._file)] if self._file else []
        completer = ShellComplete(root, {}, "campaign", "")
        for item in completer.get_completions([*given, *before], typed):
            yield from [item.value] if item.type == "plain" else _paths(value)
        if not before:
            yield from (it for it in ("cd", _("help"), _("exit")) if it.startswith(typed))


class TypedWord(NamedTuple):
    text: str
    start: int
    closed: bool = True
    """False if the line ends inside its quotes."""


def _fault_in(line: str, words: list[TypedWord]) -> str | None:
    if words and not words[-1].closed:
        return _("A quote is not closed: {line}", line=excerpt(line[words[-1].start :]))
    if sign := next((line[it.start] for it in words if line[it.start] in "<>|"), None):
        return _(
            "This prompt has no {sign}. Run that line outside it, or put the word in quotes.",
            sign=sign,
        )
    return None


def _arguments(words: list[TypedWord]) -> list[str]:
    """A hint can be pasted as it is, with the program's name."""
    texts = [word.text for word in words]
    return texts[1:] if texts[:1] == ["campaign"] else texts


def _change_folder(typed: str) -> int:
    try:
        os.chdir(typed_path(typed or "."))
        output.show([output.Line(str(Path.cwd()), "dim", wrap=False)], stderr=True)
    except Refusal as refusal:
        output.error(str(refusal))
        return 1
    except OSError:
        output.error(_("There is no folder {path} to go into. Check its name.", path=typed))
        return 1
    return 0


def _paths(typed: str) -> Iterator[str]:
    start = os.path.basename(typed)  # noqa: PTH119  Path would drop a final slash.
    folder = typed.removesuffix(start)
    with suppress(OSError, Refusal):
        for path in sorted(typed_path(folder).iterdir()):
            if fold(path.name).startswith(fold(start)) and (start or path.name[0] != "."):
                yield folder + path.name + (os.sep if path.is_dir() else "")


def _history_file() -> Path | None:
    """For its owner alone, since its lines tell of every side."""
    path = Path(click.get_app_dir("campaign"), "history")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        forget_secrets(path)
    except OSError:
        return None
    return path


def split(line: str) -> list[TypedWord]:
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


def _word_at(line: str, start: int) -> tuple[TypedWord, int]:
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
    return TypedWord(text, start, closed=not closing), at
