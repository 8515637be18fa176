"""How long `battle play` takes from an answer to the next prompt, on a pseudo-terminal."""

import statistics
import time

import pexpect

from tests.bench.harness import CAMPAIGN, Figure
from tests.support.party import add_party
from tests.support.sample import build_sample

# Nobody breaks early, so the battles are long, and the later answers replay a long record.
STUBBORN = ["-a", "oath=morale+20", "-d", "oath=morale+20"]


def measure(folder):
    waits = sorted(wait for seed in range(5) for wait in _play(folder / str(seed), seed))
    median = statistics.median(waits)
    working = f"{len(waits)} answers: median {median:.0f} ms, slowest {waits[-1]:.0f} ms"
    slow = waits[len(waits) * 95 // 100]
    yield Figure("battle play: answer to prompt, 95th percentile", slow, " ms", working, at_most=50)


def _play(folder, seed):
    folder.mkdir()
    add_party(build_sample(folder / "campaign.db"))
    arguments = ["--lang", "en", "battle", "play", "Avelar", "Horde", "--seed", str(seed)]
    table = pexpect.spawn(*CAMPAIGN, arguments + STUBBORN, cwd=folder, encoding="utf-8")
    table.delaybeforesend = None
    table.expect_exact("> ")
    while "is decided" not in table.before:
        started = time.perf_counter()
        table.sendline("")
        table.expect_exact("> ")
        yield (time.perf_counter() - started) * 1000
    table.close()
