"""The `campaign` program."""

import gc


def main() -> None:
    # Most of a short command is imports, which make no garbage worth looking for.
    gc.disable()
    from campaign.cli.root import run

    try:
        run()
    finally:
        gc.freeze()  # Spares the interpreter a last collection on its way out.


if __name__ == "__main__":
    main()
