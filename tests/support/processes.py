"""The command line in a process of its own, forked from this one so that it need not import again.

A test that needs a real start, or must also run on Windows, uses `PROGRAM` instead.
"""

import gc
import io
import multiprocessing
import os
import re
import sys

import pytest
from pexpect import EOF
from pexpect.fdpexpect import fdspawn

from campaign.app.root import run


def start(arguments, prepare=lambda: None, **variables):
    """`prepare` runs first in the new process, to set its limits or to move its streams."""
    _need_posix()

    def main():
        gc.disable()
        os.environ.update(variables)
        prepare()
        sys.stdin, sys.stdout, sys.stderr = (
            open(number, mode, encoding="utf-8", buffering=buffering)  # noqa: PTH123, SIM115
            for number, mode, buffering in ((0, "r", -1), (1, "w", -1), (2, "w", 1))
        )
        run([str(it) for it in arguments])

    process = multiprocessing.get_context("fork").Process(target=main, daemon=True)
    process.start()
    return process


def send_to(stream, name):
    """As the shell's `>`, for the stream with this number."""
    os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), stream)


def status_of(process):
    """Waits for its end. Below zero is the signal that killed it."""
    process.join(120)
    return process.exitcode


class Terminal(fdspawn):
    """A command at a real terminal of 80 by 24."""

    def __init__(self, arguments, **variables):
        _need_posix()
        import termios

        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (24, 80))

        def attach():
            os.close(ours)
            os.login_tty(theirs)

        self.process = start(arguments, attach, **variables)
        os.close(theirs)
        super().__init__(ours, encoding="utf-8", timeout=120)

    def wait(self):
        """Reads to the end, which is then in `before`, and gives the exit status."""
        self.expect(EOF)
        status = status_of(self.process)
        self.close()
        return status

    def kill(self):
        self.process.kill()
        self.process.join()
        self.close()


def converse(arguments, *exchanges):
    """Runs a command at a real terminal, waiting for each text and typing its answer."""
    terminal = Terminal(arguments)
    terminal.logfile_read = seen = io.StringIO()
    for text, answer in exchanges:
        terminal.expect_exact(text)
        terminal.sendline(answer)
    assert terminal.wait() == 0, seen.getvalue()
    return " ".join(re.sub(r"\x1b\[[\d;?]*\w", "", seen.getvalue()).split())


def _need_posix():
    if sys.platform == "win32":
        pytest.skip("needs a POSIX system")
