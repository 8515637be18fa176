"""Timing whole processes side by side, so that every figure is a ratio within one run."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

# An installed program is compiled once, as the libraries of every baseline are.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

CAMPAIGN = [str(Path(sys.executable).with_name("campaign"))]


@dataclass(frozen=True)
class Figure:
    """A target and what was measured. `working` gives the raw times behind a ratio."""

    what: str
    value: float
    unit: str
    working: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def met(self):
        return self.value <= self.at_most if self.at_least is None else self.value >= self.at_least


@dataclass(frozen=True)
class Job:
    """A process to time. `before` is not timed: it puts the files back as they were."""

    command: Sequence[str | Path]
    folder: Path
    before: Callable[[], object] = lambda: None
    status: int = 0


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


def python(code):
    return [sys.executable, "-c", code]


def make_demo(folder):
    subprocess.run([*CAMPAIGN, "--lang", "en", "demo", folder], check=True, capture_output=True)
    return folder


def race(*jobs, runs=9):
    """Each job's median time and peak memory. They take turns, after one run to warm the caches."""
    laps = [[_time(job) for job in jobs] for _lap in range(runs + 1)][1:]
    return [
        Timing(statistics.median(it.seconds for it in own), max(it.megabytes for it in own))
        for own in zip(*laps, strict=True)
    ]


def ratio(what, timing, baseline, at_most):
    working = f"{timing.seconds:.3f} s / {baseline.seconds:.3f} s"
    return Figure(what, timing.seconds / baseline.seconds, "×", working, at_most=at_most)


def _time(job):
    job.before()
    started = time.perf_counter()
    unheard = dict.fromkeys(
        ("stdin", "stdout", "stderr")[: 3 if job.status else 2], subprocess.DEVNULL
    )
    process = subprocess.Popen(job.command, cwd=job.folder, **unheard)
    _pid, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != job.status:
        raise subprocess.CalledProcessError(process.returncode, job.command)
    if os.environ.get("BENCH_CPU"):  # Steadier on a busy machine, but blind to the disk.
        seconds = usage.ru_utime + usage.ru_stime
    return Timing(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
