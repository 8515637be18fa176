"""Types a release's transcript again, and compares the answers.

An answer may gain keys. Beyond that, only what an upgrade is documented to do may show: a new
format number, a backup, and a step in the log that stops undo and ends redo.
"""

import json
from pathlib import Path

from tests.support import released
from tests.support.cli import contents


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
            if frozen["line"].startswith(("undo", "redo")) and self._upgrade_stops(frozen["line"]):
                return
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
        if upgrades := self._upgrade_steps():
            now, then = _apart_from_upgrades(line, now, then, upgrades)
        found = list(differences(now, then))
        assert not found, "\n".join([line, *found[:20]])

    def _upgrade_steps(self):
        if not self.original or not self._is_upgraded():
            return []
        return released.column("campaign.db", "SELECT id FROM step WHERE action = 'migration'")

    def _is_upgraded(self):
        return released.format_of("campaign.db") > released.format_of(self.original)

    def _upgrade_stops(self, line):
        """If so, the upgrade's backup must hold the campaign and all its steps as they were."""
        self.cli("status")
        if not self._is_upgraded() or self.cli.run(f"{line} --dry-run").status == 0:
            return False
        (backup,) = Path("campaign.db.backups").glob("*before-upgrade*")
        error = self.cli.refused(line)
        assert line.startswith("redo") or backup.name in error
        assert contents(backup) == contents(self.original)
        for name in ("undone", "patch"):
            query = f"SELECT {name} FROM step ORDER BY id"
            assert released.column(backup, query) == released.column(self.original, query)
        return True


def _apart_from_upgrades(line, now, then, upgrades):
    command = line.split()[0]
    if command == "log":
        then = [it for it in then if not it["undone"] or _has_step(now, it)]
        now, then = _common_steps(now, then)
    elif command == "status":
        latest, before = _common_steps(now["latest"], then["latest"])
        now, then = now | {"latest": latest}, then | {"latest": before}
    elif command == "check":
        then = then | {"latest_backup": released.ANY}
    elif line == "restore":
        now = [it for it in now if it["kind"] != "before-upgrade"]
    return _renumbered(now, upgrades), then


def _has_step(steps, step):
    return any(it["undone"] and it["action"] == step["action"] for it in steps)


def _common_steps(now, then):
    """In a list of the latest few, each upgrade pushes out the oldest step."""
    kept = [it for it in now if it["action"] != "migration"]
    pushed_out = min(len(now) - len(kept), max(0, len(then) - len(kept)))
    return kept, then[pushed_out:]


def _renumbered(value, upgrades):
    """With each step numbered as if the upgrades were not in the log."""
    if isinstance(value, list):
        return [_renumbered(it, upgrades) for it in value]
    if not isinstance(value, dict):
        return value
    document = {key: _renumbered(it, upgrades) for key, it in value.items()}
    if isinstance(step := document.get("step"), int):
        document["step"] = step - sum(it < step for it in upgrades)
    return document
