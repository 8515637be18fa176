"""`make picture`: the first page of the demo's report, in each language, for the READMEs."""

import json
import subprocess
import tempfile
from pathlib import Path

from campaign.base.language import LANGUAGES
from tests.support.cli import PROGRAM

DOCS = Path(__file__).parents[2] / "docs"

if __name__ == "__main__":
    for language in LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            demo = [*PROGRAM, "--lang", language, "demo", folder, "--json"]
            report = json.loads(subprocess.check_output(demo))["report"]
            picture = ["pdftoppm", "-png", "-singlefile", "-r", "90"]
            subprocess.run([*picture, report, DOCS / f"report-{language}"], check=True)
