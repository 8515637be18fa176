"""`make bench`: every speed target beside its baseline. Name areas to measure only those.

Each `speed_AREA.py` here has a `measure(folder)` that yields `Figure`s.
"""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

AREAS = sorted(it.stem.removeprefix("speed_") for it in Path(__file__).parent.glob("speed_*.py"))


def main(areas):
    missed = 0
    print("| What | Measured | Target | Met | Working |\n|---|---|---|---|---|")
    for area in areas:
        with tempfile.TemporaryDirectory() as folder:
            for figure in import_module(f"tests.bench.speed_{area}").measure(Path(folder)):
                print(row(figure), flush=True)
                missed += not figure.met
    return 1 if missed else 0


def row(figure):
    target = f"≤ {figure.at_most:g}" if figure.at_least is None else f"≥ {figure.at_least:g}"
    value = f"{figure.value:.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
    cells = [figure.what, value + figure.unit, target + figure.unit, "yes" if figure.met else "NO"]
    return f"| {' | '.join([*cells, figure.working])} |"


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or AREAS))
