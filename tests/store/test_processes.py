"""Real processes: killed, crowded or out of room."""

import signal
import sys
from pathlib import Path

import pytest

from tests.support.cli import contents
from tests.support.processes import send_to, start, status_of

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits"),
    pytest.mark.usefixtures("sample"),
]


@pytest.fixture
def large(cli):
    """An import that makes the file several times its size. The day's backup is already made."""
    rows = (f"Host,Unit {it},Light Infantry,10,0" for it in range(3000))
    Path("large.csv").write_text("\n".join(["Army,Unit,Type,Soldiers,Missions", *rows]))
    cli("army add Host")
    return contents()


def limited(on_excess):
    """The file may not grow past a size. The signal says whether that kills the process."""
    import resource

    size = Path("campaign.db").stat().st_size + 100_000

    def limit():
        signal.signal(signal.SIGXFSZ, on_excess)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        send_to(2, "errors.txt")

    return status_of(start(["import", "large.csv"], limit))


def test_sigkill_while_the_file_is_being_written(cli, large):
    before = Path("campaign.db").read_bytes()
    for _attempt in range(8):
        size = len(before)
        process = start(["import", "large.csv"])
        while process.is_alive() and Path("campaign.db").stat().st_size == size:
            pass
        process.kill()
        process.join()
        was_writing = Path("campaign.db-journal").exists()
        count = len(cli.json("unit list Host"))
        assert count == 0 if was_writing else count in (0, 3000)
        assert cli.json("check")["ok"]
        if count:
            cli("undo")
        assert contents() == large
        if was_writing:
            break
        Path("campaign.db").write_bytes(before)
    assert was_writing


def test_death_with_the_file_half_written(cli, large):
    size = Path("campaign.db").stat().st_size
    assert limited(signal.SIG_DFL) == -signal.SIGXFSZ
    assert Path("campaign.db").stat().st_size > size
    assert cli.json("check")["ok"]
    assert contents() == large


def test_a_full_disk(cli, large):
    assert limited(signal.SIG_IGN) == 1
    assert "the disk is full" in Path("errors.txt").read_text()
    assert cli.json("check")["ok"]
    assert contents() == large


def test_eight_writers_at_once(cli):
    line = ["unit", "reinforce", "Avelar", "Guard", "--soldiers"]
    writers = [start([*line, 2**it]) for it in range(8)]
    assert [status_of(writer) for writer in writers] == [0] * 8
    assert cli.json("unit show Avelar Guard")["soldiers"] == 400 + 255
    assert cli.json("check")["ok"]
