"""Making the standard streams behave alike on every system."""

import codecs
import io
import os
import sys
from contextlib import suppress
from functools import cached_property
from typing import cast

from campaign.base.files import decode_text


def flush() -> None:
    """What a library has left in a buffer. Our own output is flushed as it is written."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()


def prepare() -> None:
    """Files and pipes get UTF-8 on every system; a terminal that lacks a character shows `?`."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Closed by whoever started the program.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin = PipedText(sys.stdin)


def output_is_captured() -> bool:
    return not sys.stdout.isatty()


class PipedText(io.TextIOBase):
    """Lines from a pipe or a file, in whichever encoding they come. It never waits for more."""

    def __init__(self, source: io.TextIOWrapper) -> None:
        self._source = source
        self._bytes = cast(io.BufferedReader, source.buffer)

    def readline(self, _size: int = -1, /) -> str:  # type: ignore[override]
        if self._wide:
            return self._wide.readline()
        line = self._bytes.readline()
        return (decode_text(line) or line.decode(errors="replace")).replace("\r\n", "\n")

    @cached_property
    def _wide(self) -> io.TextIOWrapper | None:
        """PowerShell's `>` writes UTF-16, which cannot be cut into lines before it is decoded."""
        if self._bytes.peek(2)[:2] not in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            return None
        self._source.reconfigure(encoding="utf-16", errors="replace")
        return self._source
