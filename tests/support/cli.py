"""The command line, run in this process and spoken to in the GM's own notation."""

import json
import shlex
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest

from campaign.app.root import run

PROGRAM = [sys.executable, "-m", "campaign"]
"""For a test that needs a real process."""


class Result(NamedTuple):
    status: int
    out: str
    err: str


class Cli:
    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, line):
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            run(shlex.split(line) if isinstance(line, str) else [str(word) for word in line])
        return Result(stopped.value.code, *self._capsys.readouterr())

    def __call__(self, line):
        """Succeeds; gives the output as one line, so that wrapping does not matter."""
        result = self.run(line)
        assert result.status == 0, result.err
        return " ".join(result.out.split())

    def json(self, line):
        result = self.run(f"{line} --json" if isinstance(line, str) else [*line, "--json"])
        assert result.status == 0, result.err
        return json.loads(result.out)

    def refused(self, line):
        """Is refused and leaves campaign.db as it was; gives the error."""
        before = _bytes_of("campaign.db")
        result = self.run(line)
        assert (result.status, result.out) == (1, ""), result
        assert _bytes_of("campaign.db") == before
        return result.err


def contents(path="campaign.db"):
    """Every row of the campaign, apart from the log of how it got there."""
    with closing(sqlite3.connect(path)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {
            name: connection.execute(f'SELECT * FROM "{name}" ORDER BY 1').fetchall()
            for (name,) in tables.fetchall()
            if name not in ("step", "step_subject")
        }


def _bytes_of(name):
    return Path(name).read_bytes() if Path(name).is_file() else None
