"""The `campaign` program."""

import atexit
import gc
import os
import sys
from contextlib import suppress


def main() -> None:
    # Most of a short command is imports, which make no garbage worth looking for.
    gc.disable()
    # On matrices as small as those of the odds, numpy's threads only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or pydantic would search every installed package for plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    status = 1
    atexit.register(lambda: _leave(status))  # The first to be registered is the last to run.
    from campaign.app.root import run

    try:
        run()
    except SystemExit as stopped:
        status = int(stopped.code or 0)


def _leave(status: int) -> None:
    """Python would go on to free each of its objects, which takes a twentieth of a command."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)


if __name__ == "__main__":
    main()
