"""Options that several commands have in common."""

import os
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from campaign.base.counts import read_count
from campaign.base.errors import warn
from campaign.base.i18n import N_, _
from campaign.terminal.command import argument, option, options

rename = option("--name", "new_name", metavar="NAME", help=N_("A new name."))
gm = option("--gm", is_flag=True, help=N_("Include the GM's secrets."))
place_and_date = options(
    option("--place", default="", metavar="TEXT", help=N_("Where it happens.")),
    option("--date", default="", metavar="TEXT", help=N_("When, in the world's own calendar.")),
)
seed = option("--seed", metavar="N", help=N_("The same seed gives the same dice."))
each_or_split = option(
    "--each/--split",
    default=None,
    help=N_("For a faction: the amount is for each of its armies, or is shared equally."),
)

destination = options(
    option("--to", required=True, metavar="ARMY", help=N_("The army to join.")),
    option("--name", "new_name", metavar="NAME", help=N_("A new name, if its own is taken there.")),
)
losses = option(
    "--losses",
    multiple=True,
    metavar="NAME=N",
    help=N_(
        'The soldiers lost by a unit, "Guard=40", or by an army, "Avelar=200", shared out by '
        "size. May be repeated."
    ),
)
corrections = options(
    losses,
    option(
        *("--with", "joining"),
        multiple=True,
        metavar="UNIT",
        help=N_("Took part after all. May be repeated."),
    ),
    option(
        *("--without", "leaving"),
        multiple=True,
        metavar="UNIT",
        help=N_("Took no part after all. May be repeated."),
    ),
    option("--place", metavar="TEXT", help=N_("Where it happened.")),
    option("--date", metavar="TEXT", help=N_("When, in the world's own calendar.")),
)

open_option = option(
    *("--open", "then_open"),
    is_flag=True,
    help=N_("Then open it in the system's own program."),
)

# An opener that fails does so at once. One that works may stay until its window is closed.
_SECONDS_TO_FAIL = 1.0


def _numbered(_context: object, _parameter: object, typed: str | None) -> int | None:
    return None if typed is None else read_count(typed.lstrip("#"), _("Number"), 1, 10**9)


def number_argument(required: bool = False) -> Callable[[Any], Any]:
    """A battle's or a mission's number."""
    metavar = "N" if required else "[N]"
    return argument("number", metavar=metavar, required=required, callback=_numbered)


def open_in_viewer(path: Path) -> None:
    """Only warns if it cannot, since the file itself was written."""
    try:
        opened = _start(path.absolute())
    except OSError:
        opened = False
    if not opened:
        warn(_("No program was found to open {path}. Open it yourself.", path=path))


def _start(path: Path) -> bool:
    if sys.platform == "win32":
        os.startfile(path)
        return True
    import subprocess

    # Cut off from our terminal and pipes, which it would otherwise write to and hold open.
    process = subprocess.Popen(
        ["open" if sys.platform == "darwin" else "xdg-open", path],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        return process.wait(_SECONDS_TO_FAIL) == 0
    except subprocess.TimeoutExpired:
        return True


def listed_army(function: Callable[..., Any]) -> Any:
    """The army that a listing is limited to: its first word, or --army."""

    @wraps(function)
    def either(*args: object, army: str | None, named: str | None, **given: object) -> Any:
        if army is not None and named is not None:
            raise click.UsageError(_("Give the army once: as a word, or with --army."))
        return function(*args, army=named if army is None else army, **given)

    return options(
        argument("army", required=False),
        option("--army", "named", metavar="ARMY", help=N_("Only those of this army or faction.")),
    )(either)
