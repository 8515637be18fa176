"""`make bench`: every speed target beside its baseline. Name areas to measure only those.

Each `speed_AREA.py` here has a `measure(folder)` that yields `Figure`s.
"""

import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

AREAS = sorted(it.stem.removeprefix("speed_") for it in Path(__file__).parent.glob("speed_*.py"))


def main(areas):
    print("| What | Measured | Target | Met | Working |\n|---|---|---|---|---|", flush=True)
    # Each area has its own process, because a child's peak memory starts at that of its parent.
    statuses = [
        subprocess.call([sys.executable, "-m", "tests.bench", "--here", area]) for area in areas
    ]
    return 1 if any(statuses) else 0


def measure(area):
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for figure in import_module(f"tests.bench.speed_{area}").measure(Path(folder)):
            print(row(figure), flush=True)
            missed |= not figure.met
    return 1 if missed else 0


def row(figure):
    target = f"≤ {figure.at_most:g}" if figure.at_least is None else f"≥ {figure.at_least:g}"
    value = f"{figure.value:.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
    cells = [figure.what, value + figure.unit, target + figure.unit, "yes" if figure.met else "NO"]
    return f"| {' | '.join([*cells, figure.working])} |"


if __name__ == "__main__":
    words = sys.argv[1:]
    sys.exit(measure(words[1]) if words[:1] == ["--here"] else main(words or AREAS))
