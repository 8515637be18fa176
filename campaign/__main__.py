"""The `campaign` program."""

import atexit
import gc
import os


def main() -> None:
    # Most of a short command is imports, which make no garbage worth looking for.
    gc.disable()
    # On matrices as small as those of the odds, numpy's threads only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or pydantic would search every installed package for plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    status = 1
    # After the last handler, which this one is, Python would free each of its objects in turn.
    # That takes a twentieth of a command, and the output is already flushed.
    atexit.register(lambda: os._exit(status))
    from campaign.app.root import run

    try:
        run()
    except SystemExit as stopped:
        status = int(stopped.code or 0)


if __name__ == "__main__":
    main()
