"""Types a release's transcript again, and compares the answers.

An answer may gain keys. Beyond that, only what an upgrade is documented to do may show: a new
format number and a backup. Any other difference needs a row in tests/released/breaks.py.
"""

import json
import math

from tests.released.breaks import BREAKS
from tests.support import released


def differences(now, then, where="", margin=0):
    """A simulated chance may be off by `margin`, and a simulated mean by that share of itself."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key in now:
                yield from differences(now[key], value, f"{where}.{key}", margin)
            else:
                yield f"{where}.{key} is gone"
    elif isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        for place, pair in enumerate(zip(now, then, strict=True)):
            yield from differences(*pair, f"{where}[{place}]", margin)
    elif margin and isinstance(then, float):
        if not math.isclose(now, then, rel_tol=margin, abs_tol=margin):
            yield f"{where} was {then}, and is {now}"
    elif where.endswith(".soldiers_lost") and isinstance(then, float):
        # A mean of hundreds is printed to 15 digits, and the last depends on the order of the sums.
        if not math.isclose(now, then, rel_tol=1e-14):
            yield f"{where} was {then}, and is {now}"
    elif then != released.ANY and (now != then or isinstance(now, bool) != isinstance(then, bool)):
        yield f"{where} was {then!r:.300}, and is {now!r:.300}"


def without(document, keys, where=""):
    if isinstance(document, list):
        return [without(it, keys, where) for it in document]
    if not isinstance(document, dict):
        return document
    return {
        key: without(value, keys, f"{where}{key}.")
        for key, value in document.items()
        if where + key not in keys
    }


def as_of_today(release, name, frozen):
    """A frozen line and its answer, with the breaks that were declared since."""
    for declared in [it for it in BREAKS if it.covers(release, name, frozen["line"])]:
        frozen = frozen | {"json": without(frozen.get("json"), declared.keys)}
        if declared.now.startswith("! "):
            frozen |= {"typed": declared.now.removeprefix("! "), "status": 1, "json": released.ANY}
        elif declared.now:
            frozen |= {"typed": declared.now}
    return {"typed": frozen["line"]} | frozen


class Replay:
    def __init__(self, cli, release, name, folder="transcripts"):
        transcript = released.load(release / folder / f"{name}.json")
        self.cli = cli
        self.answers = [as_of_today(release, name, it) for it in transcript["answers"]]
        campaign = transcript["campaign"]
        self.original = campaign and release / "campaigns" / campaign / "campaign.db"
        released.lay_out(release, campaign)

    def hold(self):
        for frozen in self.answers:
            self.compare(frozen, self.ask(frozen))

    def printed(self, frozen, options=""):
        result = self.cli.run(f"{frozen['typed']} {options}")
        assert result.status == frozen["status"], f"{frozen['typed']}\n{result.err}"
        return result

    def ask(self, frozen):
        return released.without_folder(json.loads(self.printed(frozen, "--json").out or "null"))

    def compare(self, frozen, now):
        line, then = frozen["line"], frozen["json"]
        if line.startswith("rules show"):
            then = {key: value for key, value in then.items() if key != "format"}
        if line == "restore":  # A backup's time is read from its name, in the reader's time zone.
            now, then = ([it | {"at": it["at"][:19]} for it in each] for each in (now, then))
        if self.original and self._is_upgraded():
            if line.startswith("check"):
                then = then | {"latest_backup": released.ANY}
            elif line == "restore":
                now = [it for it in now if it["kind"] != "before-upgrade"]
        margin = then["margin"] if line.startswith("odds") and not then["exact"] else 0
        assert not margin or now["margin"] <= margin
        found = list(differences(now, then, margin=margin))
        assert not found, "\n".join([line, *found[:20]])

    def _is_upgraded(self):
        return released.format_of("campaign.db") > released.format_of(self.original)
