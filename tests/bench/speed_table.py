"""How long `battle play` takes from an answer to the next prompt, on a pseudo-terminal."""

import os
import statistics
import time

import pexpect

from tests.bench.harness import CAMPAIGN, Figure
from tests.support.party import add_alliance, add_party
from tests.support.sample import build_sample

# Nobody breaks early, so the battles are long.
STUBBORN = ["-a", "oath=morale+20", "-d", "oath=morale+20"]
# Nobody scores either, so this one would never end.
ENDLESS = [*STUBBORN, "-a", "mud=-20", "-d", "mud=-20"]
LONG_BATTLE = 1000
# The line editor turns bracketed paste on just before it draws its prompt.
PROMPT = r"\x1b\[\?2004h[^>]*>"


def measure(folder):
    usual = [
        wait
        for seed in range(3)
        for wait in _play(folder / f"usual{seed}", add_party, ["Avelar", "Horde", *STUBBORN], seed)
    ]
    yield _figure("battle play: answer to prompt", usual)
    epic = ["Alliance", "Legion", "--rules", "swade", "--rules", "epic", *STUBBORN]
    yield _figure("the same, five players, epic", list(_play(folder / "epic", add_alliance, epic)))
    long = list(_play(folder / "long", lambda it: it, ["Avelar", "Horde", *ENDLESS]))
    yield _figure(f"the same, the last 100 of {len(long):,} answers", long[-100:])


def _figure(what, waits):
    waits = sorted(waits)
    median, slow = statistics.median(waits), waits[len(waits) * 95 // 100]
    working = f"{len(waits)} answers: median {median:.0f} ms, slowest {waits[-1]:.0f} ms"
    return Figure(f"{what}, 95th percentile", slow, " ms", working, at_most=30)


def _play(folder, add_people, setup, seed=0):
    folder.mkdir()
    add_people(build_sample(folder / "campaign.db"))
    arguments = ["--lang", "en", "battle", "play", *setup, "--seed", str(seed)]
    environment = os.environ | {"TERM": "xterm"}
    game = pexpect.spawn(*CAMPAIGN, arguments, cwd=folder, env=environment, encoding="utf-8")
    game.delaybeforesend = game.delayafterread = None
    game.expect(PROMPT)
    for _answer in range(LONG_BATTLE):
        if "is decided" in game.before:
            break
        started = _clock(game)
        game.send("\r")
        game.expect(PROMPT)
        yield (_clock(game) - started) * 1000
    game.close()


def _clock(game):
    if not os.environ.get("BENCH_CPU"):
        return time.perf_counter()
    with open(f"/proc/{game.pid}/schedstat") as times:  # noqa: PTH123
        return int(times.read().split()[0]) / 1e9
