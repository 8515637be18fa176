"""The solver beside icepool on the same battle, and the largest parties through the command."""

import json
import statistics
import subprocess
import sys

from campaign.house_rules.actions import set_rules, use_presets
from campaign.roster.heroes import add_hero
from tests.bench.harness import CAMPAIGN, Figure, Job, race
from tests.support.sample import build_sample

# Each in a fresh process, so that every cache is cold. Imports are outside the timing.
TIMED = "import json, time\n{}\nstart = time.perf_counter()\nodds = {}\n"
TIMED += "print(json.dumps([time.perf_counter() - start, *map(float, odds)]))"
OURS = (
    "from campaign.rules.odds.forecast import forecast\n"
    "from tests.support.field import Field\n"
    "from tests.support.house_rules import preset\n"
    "state = Field(10, 7, preset({!r})).state",
    "(it := forecast(state)).attacker.wins, it.defender.wins, it.draw",
)
CHAIN, RECURSION, OPPOSED = (
    TIMED.format("from tests.support import icepool_battle", f"icepool_battle.{it}")
    for it in ("as_markov_chain(10, 7)", "by_recursion(10, 7)", "by_recursion(10, 7, opposed=True)")
)
EVEN = ["odds", "Avelar", "Horde", "--soldiers", "Shields=1750"]
LONG = {"morale.after_percent_lost": "100"}
# Heroes of each side, presets, and other keys: the slowest that were found for each solver.
TABLES = [
    ((2, 2), [], {}),
    ((2, 2), ["swade"], {}),
    ((2, 2), ["swade", "epic"], {}),
    ((2, 2), [], LONG),
    ((1, 1), [], LONG),
    ((2, 0), ["swade"], LONG),
]


def measure(folder):
    laps = [[_run(code) for code in (_ours("house"), CHAIN, RECURSION)] for _lap in range(5)]
    ours, theirs, helped = (statistics.median(lap[at][0] for lap in laps) for at in range(3))
    working = f"{theirs:.2f} s / {ours:.3f} s; with a recursion written for it, {helped:.2f} s"
    yield Figure(
        "odds of 10 v 7, faster than icepool's Markov chain",
        theirs / ours,
        "×",
        working,
        at_least=50,
    )
    yield _agreement("odds of 10 v 7", *laps[0][:2])
    yield _agreement("opposed odds of 10 v 7", _run(_ours("swade")), _run(OPPOSED))
    splits = [(2, 0), (3, 0), (3, 2), (3, 3), (4, 2), (6, 0)]
    yield _parties(folder, "odds with up to six heroes", "house", splits, at_most=3)
    yield _parties(folder, "swade odds with up to six heroes", "swade", splits, at_most=3)
    yield _parties(folder, "epic odds", "epic", [(0, 0), (5, 0), (5, 5)], at_most=5)
    yield from _tables(folder)


def _ours(preset):
    return TIMED.format(OURS[0].format(preset), OURS[1])


def _agreement(what, ours, theirs):
    gap = max(abs(a - b) for a, b in zip(ours[1:], theirs[1:], strict=True))
    return Figure(f"{what}, difference from icepool", gap, "", at_most=1e-9)


def _run(code):
    done = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    return json.loads(done.stdout)


def _battle(path, heroes, presets, keys):
    campaign = build_sample(path)
    for place, army in enumerate(["Avelar"] * heroes[0] + ["Horde"] * heroes[1]):
        add_hero(campaign, army, f"Hero {place}", {"fighting": "d10", "toughness": "8"})
    use_presets(campaign, presets)
    if keys:
        set_rules(campaign, list(keys.items()))
    return [*CAMPAIGN, *EVEN, "-f", path]


def _parties(folder, what, preset, splits, at_most):
    commands = [_battle(folder / f"{preset}{it[0]}v{it[1]}.db", it, [preset], {}) for it in splits]
    start_up, *timings = race(
        *(Job(it, folder) for it in ([*CAMPAIGN, "odds", "--help"], *commands)), runs=3
    )
    extra = {
        split: it.seconds - start_up.seconds for split, it in zip(splits, timings, strict=True)
    }
    working = ", ".join(f"{own} v {enemy}: {it:.2f} s" for (own, enemy), it in extra.items())
    return Figure(f"{what}, beyond start-up", max(extra.values()), " s", working, at_most=at_most)


def _tables(folder):
    commands = [
        _battle(folder / f"table{place}.db", heroes, presets, {"tokens": "30", **keys})
        for place, (heroes, presets, keys) in enumerate(TABLES)
    ]
    timings = race(*(Job([*it, "--by-token"], folder) for it in commands), runs=1)
    working = ", ".join(
        f"{' '.join([f'{own} v {enemy}', *presets, *['long'] * bool(keys)])}: {it.seconds:.2f} s"
        for ((own, enemy), presets, keys), it in zip(TABLES, timings, strict=True)
    )
    what = "odds --by-token at 30 tokens"
    yield Figure(what, max(it.seconds for it in timings), " s", working, at_most=5)
    yield Figure(f"{what}, memory", max(it.megabytes for it in timings), " MB", at_most=300)
