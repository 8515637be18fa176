"""Real processes: killed, crowded or out of room."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import PROGRAM, contents

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits"),
    pytest.mark.usefixtures("sample"),
]

# The file may not grow past a size, and the process is killed, or the write fails, when it would.
LIMITED = """
import resource, signal, sys
from campaign.app.root import run
import campaign.sheets.commands.importing
size, fatal = int(sys.argv[1]), sys.argv[2] == "kill"
signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fatal else signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
run(["import", "large.csv"])
"""


@pytest.fixture
def large(cli):
    """An import that makes the file several times its size. The day's backup is already made."""
    rows = (f"Host,Unit {it},Light Infantry,10,0" for it in range(3000))
    Path("large.csv").write_text("\n".join(["Army,Unit,Type,Soldiers,Missions", *rows]))
    cli("army add Host")
    return contents()


def limited(outcome):
    size = Path("campaign.db").stat().st_size + 100_000
    command = [sys.executable, "-B", "-c", LIMITED, str(size), outcome]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_sigkill_while_the_file_is_being_written(cli, large):
    start = Path("campaign.db").read_bytes()
    for _attempt in range(8):
        process = subprocess.Popen([*PROGRAM, "import", "large.csv"], stdout=subprocess.DEVNULL)
        size = Path("campaign.db").stat().st_size
        while process.poll() is None and Path("campaign.db").stat().st_size == size:
            pass
        process.kill()
        process.wait()
        was_writing = Path("campaign.db-journal").exists()
        count = len(cli.json("unit list Host"))
        assert count == 0 if was_writing else count in (0, 3000)
        assert cli.json("check")["ok"]
        if count:
            cli("undo")
        assert contents() == large
        if was_writing:
            break
        Path("campaign.db").write_bytes(start)
    assert was_writing


def test_death_with_the_file_half_written(cli, large):
    size = Path("campaign.db").stat().st_size
    assert limited("kill").returncode == -signal.SIGXFSZ
    assert Path("campaign.db").stat().st_size > size
    assert cli.json("check")["ok"]
    assert contents() == large


def test_a_full_disk(cli, large):
    result = limited("fail")
    assert result.returncode == 1
    assert "the disk is full" in result.stderr
    assert cli.json("check")["ok"]
    assert contents() == large


def test_eight_writers_at_once(cli):
    line = [*PROGRAM, "unit", "reinforce", "Avelar", "Guard", "--soldiers"]
    writers = [subprocess.Popen([*line, str(2**it)], stdout=subprocess.DEVNULL) for it in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    assert cli.json("unit show Avelar Guard")["soldiers"] == 400 + 255
    assert cli.json("check")["ok"]
