"""--open: showing a file or a folder in the program that the system has for it."""

import os
import sys
from pathlib import Path

from campaign.cli.command import option
from campaign.errors import warn
from campaign.i18n import N_, _

open_option = option(
    *("--open", "then_open"),
    is_flag=True,
    help=N_("Then open it in the system's own program."),
)

# An opener that fails does so at once. One that works may stay until its window is closed.
_SECONDS_TO_FAIL = 1.0


def open_file(path: Path) -> None:
    """Only warns if it cannot, since the file itself was written."""
    try:
        opened = _start(path.absolute())
    except OSError:
        opened = False
    if not opened:
        warn(_("No program was found to open {path}. Open it yourself.", path=path))


def _start(path: Path) -> bool:
    if sys.platform == "win32":
        os.startfile(path)
        return True
    import subprocess

    # Cut off from our terminal and pipes, which it would otherwise write to and hold open.
    process = subprocess.Popen(
        ["open" if sys.platform == "darwin" else "xdg-open", path],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        return process.wait(_SECONDS_TO_FAIL) == 0
    except subprocess.TimeoutExpired:
        return True
