"""Everyday commands on the demo, beside the imports that they cannot do without."""

import shutil

from tests.bench.harness import CAMPAIGN, Job, make_demo, python, race, ratio

COMMANDS = {
    "status": ["status"],
    "unit list": ["unit", "list"],
    "battle fight": ["battle", "fight", "Avelar", "Horde", "--seed", "7"],
    "undo": ["undo"],
}


def measure(folder):
    demo = make_demo(folder / "demo")
    shutil.copy(demo / "campaign.db", folder / "fresh.db")

    def reset():
        shutil.copy(folder / "fresh.db", demo / "campaign.db")

    helped, bare = race(
        Job([*CAMPAIGN, "--help"], demo), Job(python("import click"), demo), runs=21
    )
    yield ratio("--help, over importing click", helped, bare, at_most=2.5)
    bare, *timings = race(
        Job(python("import click, sqlmodel"), demo),
        *(Job([*CAMPAIGN, *arguments], demo, reset) for arguments in COMMANDS.values()),
        runs=15,
    )
    for name, timing in zip(COMMANDS, timings, strict=True):
        yield ratio(f"{name}, over importing click and sqlmodel", timing, bare, at_most=1.4)
