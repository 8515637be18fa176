"""Advancing a year, beside `status`."""

import json
import shutil
import subprocess

from tests.bench.harness import CAMPAIGN, Job, make_demo, race, ratio

# Enough money and food for the armies and the siege to last the whole year.
PREPARATIONS = [
    ["rules", "use", "wages"],
    ["treasury", "add", "Avelar", "500000", "Taxes"],
    ["treasury", "add", "Horde", "500000", "Loot"],
    ["siege", "start", "Avelar", "Horde", "--place", "Keep", "--walls", "citadel", "--food", "999"],
]


def measure(folder):
    demo = make_demo(folder / "demo")
    for line in PREPARATIONS:
        subprocess.run([*CAMPAIGN, *line], cwd=demo, check=True, capture_output=True)
    yield a_year_over_status("demo with purses and a siege", demo, at_most=1.5)


def a_year_over_status(name, folder, at_most):
    year, file = [*CAMPAIGN, "advance", "365"], folder / "campaign.db"
    trial = subprocess.run([*year, "--json", "--dry-run"], cwd=folder, capture_output=True)
    assert json.loads(trial.stdout)["days"] == 365, "something stopped the clock"
    saved = shutil.copyfile(file, folder / "before.db")
    jobs = (
        Job(year, folder, lambda: shutil.copyfile(saved, file)),
        Job([*CAMPAIGN, "status"], folder),
    )
    return ratio(f"{name}: advance 365, over status", *race(*jobs), at_most=at_most)
