"""Types a release's transcript again, and compares the answers.

An answer may gain keys. Beyond that, only what an upgrade is documented to do may show: a new
format number and a backup.
"""

import json
import math

from tests.support import released


def differences(now, then, where=""):
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key in now:
                yield from differences(now[key], value, f"{where}.{key}")
            else:
                yield f"{where}.{key} is gone"
    elif isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        for place, pair in enumerate(zip(now, then, strict=True)):
            yield from differences(*pair, f"{where}[{place}]")
    elif where.endswith(".soldiers_lost") and isinstance(then, float):
        # A mean of hundreds is printed to 15 digits, and the last depends on the order of the sums.
        if not math.isclose(now, then, rel_tol=1e-14):
            yield f"{where} was {then}, and is {now}"
    elif then != released.ANY and (now != then or isinstance(now, bool) != isinstance(then, bool)):
        yield f"{where} was {then!r:.300}, and is {now!r:.300}"


class Replay:
    def __init__(self, cli, release, name):
        transcript = released.load(release / "transcripts" / f"{name}.json")
        self.cli, self.answers = cli, transcript["answers"]
        campaign = transcript["campaign"]
        self.original = campaign and release / "campaigns" / campaign / "campaign.db"
        released.lay_out(release, campaign)

    def hold(self):
        for frozen in self.answers:
            self.compare(frozen, self.ask(frozen))

    def ask(self, frozen):
        result = self.cli.run(f"{frozen['line']} --json")
        assert result.status == frozen["status"], f"{frozen['line']}\n{result.err}"
        return released.without_folder(json.loads(result.out or "null"))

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
        found = list(differences(now, then))
        assert not found, "\n".join([line, *found[:20]])

    def _is_upgraded(self):
        return released.format_of("campaign.db") > released.format_of(self.original)
