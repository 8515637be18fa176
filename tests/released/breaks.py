"""Where today's program differs from a release on purpose. A fixture is never edited for that.

Add a row for each break, once its upgrade step is in CHANGELOG.md. For example:

    Break("released-2", "reading-the-war", "siege list", "Sieges", now="siege list --all")
"""

import shlex
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple


class Break(NamedTuple):
    """In `release`, `transcript` and `line`, a `*` stands for any text."""

    release: str
    transcript: str
    line: str
    heading: str
    """The heading in CHANGELOG.md under which the upgrade step is."""
    now: str = ""
    """The line to type now. One that starts with `!` is now refused, and has no answer to hold."""
    keys: tuple[str, ...] = ()
    """The keys that differ, with all below them. A path has dots, and no places in lists."""

    def covers(self, release, transcript, line):
        patterns = (self.release, self.transcript, self.line)
        return all(map(fnmatchcase, (release.name, transcript, line), patterns))


BREAKS = [
    Break(
        *("released-1", "a-campaign-from-nothing", "battle retreat Horde"),
        "Orders for a whole side",
        now="battle retreat defender",
    ),
    Break(
        *("released-2", "setting-a-count-with-a-sign", "unit edit *"),
        "A signed number is a change",
        now="unit edit Reds1 --soldiers 300",
    ),
]
BREAKS += [
    Break("released-*", "importing-*", line, "A player's sheet", now=f"{line} --accept")
    for name in (
        "en-edited.csv",
        "en-edited.xlsx",
        "pt-BR-edited.csv",
        "pt-BR-edited.xlsx",
        "stronger.xlsx",
    )
    for line in [f"import players-{name} --prefer both --prefer sheet"]
]
BREAKS += [
    Break("released-2", "*", line, "The forecast of a pay day", keys=keys)
    for line, at in (("status", "purses."), ("treasury show*", ""))
    for keys in [(f"{at}bill", f"{at}items.soldiers", f"{at}items.amount")]
]
FIRST_EPIC = shlex.quote(str(Path(__file__).with_name("first-epic.toml")))
LONG_FIELD = 'battle start Avelar Horde --rules epic --seed 6 --name "The Long Field" --without Lia'
BREAKS += [
    Break(
        "released-2",
        "a-campaign-from-nothing",
        LONG_FIELD,
        "The epic preset",
        now=f"{LONG_FIELD} --rules {FIRST_EPIC}",
    ),
    Break("released-2", "changing-the-rules", "rules use *", "The epic preset", keys=("changes",)),
    Break(
        *("released-2", "going-on-with-the-epic-battle", "battle roll *"),
        "A Benny that cannot help",
        keys=("table.bennies",),
    ),
]

NO_LONGER_WRITTEN = ("stored happening desertion:",)
"""Each unit's service record holds its deserters. Those that a release stored are still read."""
