"""The `campaign` program."""

import gc
import os


def main() -> None:
    # Most of a short command is imports, which make no garbage worth looking for.
    gc.disable()
    # On matrices as small as those of the odds, numpy's threads only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or pydantic would search every installed package for plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    from campaign.app.root import run

    try:
        run()
    finally:
        gc.freeze()  # Spares the interpreter a last collection on its way out.


if __name__ == "__main__":
    main()
