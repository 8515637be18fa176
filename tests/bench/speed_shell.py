"""Commands inside one `campaign shell`: their time, and its memory over a long evening."""

import statistics
import subprocess
import time
from contextlib import contextmanager
from itertools import cycle, islice

from campaign import __version__
from tests.bench.harness import CAMPAIGN, Figure, Job, Timing, make_demo, python, race, ratio

EVENING = (
    "status",
    "unit list",
    "battle fight Avelar Horde",
    "battle show",
    "undo",
    "hero list",
    "army show Avelar",
    "log",
)


def measure(folder):
    demo = make_demo(folder / "demo")
    (importing,) = race(Job(python("import sqlmodel"), demo))
    with shell_in(demo) as shell:
        for line in ("status", "unit list"):
            seconds = statistics.median(timed(shell, line) for _lap in range(31))
            what = f"{line} in the shell, over importing sqlmodel"
            yield ratio(what, Timing(seconds, 0), importing, at_most=0.1)
        evening(shell, commands=200, pdfs=4)
        early = megabytes(shell)
        evening(shell, commands=1000, pdfs=20)
        late = megabytes(shell)
    what = "The shell's memory after 1,000 more commands and 20 PDFs, over before"
    yield Figure(what, late / early, "×", f"{late:.0f} MB / {early:.0f} MB", at_most=1.1)


@contextmanager
def shell_in(folder):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    command = [*CAMPAIGN, "--lang", "en", "shell"]
    with subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes) as shell:
        yield shell


def timed(shell, line):
    """The version, asked for next, marks the end of the command's output."""
    started = time.perf_counter()
    print(line, "--version", sep="\n", file=shell.stdin, flush=True)
    assert any(it == f"campaign {__version__}\n" for it in shell.stdout), f"{line} failed"
    return time.perf_counter() - started


def evening(shell, commands, pdfs):
    for at, line in enumerate(islice(cycle(EVENING), commands), 1):
        timed(shell, line)
        if at % (commands // pdfs) == 0:
            timed(shell, "report battle -o battle.pdf")


def megabytes(shell):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(shell.pid)])) / 1000
