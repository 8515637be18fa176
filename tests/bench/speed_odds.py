"""The solver beside icepool on the same battle, and the largest parties through the command."""

import json
import statistics
import subprocess
import sys

from campaign.actions.heroes import HeroFields, add_hero
from tests.bench.harness import CAMPAIGN, Figure, Job, race
from tests.support.sample import build_sample

# Each in a fresh process, so that every cache is cold. Imports are outside the timing.
TIMED = "import json, time\n{}\nstart = time.perf_counter()\nodds = {}\n"
TIMED += "print(json.dumps([time.perf_counter() - start, *map(float, odds)]))"
OURS = TIMED.format(
    "from tests.support.odds import chances, duel\nstate = duel(10, 7)", "chances(state)"
)
CHAIN, RECURSION = (
    TIMED.format("from tests.support import icepool_battle", f"icepool_battle.{it}(10, 7)")
    for it in ("as_markov_chain", "by_recursion")
)


def measure(folder):
    laps = [[_run(code) for code in (OURS, CHAIN, RECURSION)] for _lap in range(5)]
    ours, theirs, helped = (statistics.median(lap[at][0] for lap in laps) for at in range(3))
    working = f"{theirs:.2f} s / {ours:.3f} s; with a recursion written for it, {helped:.2f} s"
    yield Figure(
        "odds of 10 v 7, faster than icepool's Markov chain",
        theirs / ours,
        "×",
        working,
        at_least=50,
    )
    gap = max(abs(a - b) for a, b in zip(laps[0][0][1:], laps[0][1][1:], strict=True))
    yield Figure("odds of 10 v 7, difference from icepool", gap, "", at_most=1e-9)
    yield _parties(folder)


def _run(code):
    done = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    return json.loads(done.stdout)


def _parties(folder):
    splits = [(2, 0), (3, 0), (3, 2), (3, 3), (4, 2), (6, 0)]
    for own, enemy in splits:
        campaign = build_sample(folder / f"{own}v{enemy}.db")
        for place, army in enumerate(["Avelar"] * own + ["Horde"] * enemy):
            add_hero(campaign, army, f"Hero {place}", HeroFields(fighting="d10", toughness="8"))
    even = ["odds", "Avelar", "Horde", "--soldiers", "Shields=1750"]
    start_up, *timings = race(
        Job([*CAMPAIGN, "odds", "--help"], folder),
        *(Job([*CAMPAIGN, *even, "-f", f"{own}v{enemy}.db"], folder) for own, enemy in splits),
        runs=3,
    )
    extra = {
        split: it.seconds - start_up.seconds for split, it in zip(splits, timings, strict=True)
    }
    working = ", ".join(f"{own} v {enemy}: {it:.2f} s" for (own, enemy), it in extra.items())
    what = "odds with up to six heroes, beyond start-up"
    return Figure(what, max(extra.values()), " s", working, at_most=3)
