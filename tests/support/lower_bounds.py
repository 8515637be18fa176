"""Prints each runtime dependency, pinned to its lower bound."""

import tomllib
from pathlib import Path

if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    print("\n".join(it.replace(">=", "==") for it in project["project"]["dependencies"]))
