"""Options that several nouns have in common."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

from campaign.cli.command import argument, option, options
from campaign.counts import read_count
from campaign.i18n import N_, _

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


def _numbered(_context: object, _parameter: object, typed: str | None) -> int | None:
    return None if typed is None else read_count(typed.lstrip("#"), _("Number"), 1, 10**9)


def number_argument(required: bool = False) -> Callable[[Any], Any]:
    """A battle's or a mission's number."""
    metavar = "N" if required else "[N]"
    return argument("number", metavar=metavar, required=required, callback=_numbered)


def _many(*names: str, metavar: str, help: str) -> Callable[[Any], Any]:
    return option(*names, multiple=True, metavar=metavar, help=help)


_setup_options = options(
    _many(
        *("-a", "attacker_conditions"),
        metavar="CONDITION",
        help=N_(
            'A condition for the attacker: artillery-light, "flank march=+2", "oath=morale+2". '
            "May be repeated, like the six options below."
        ),
    ),
    _many(
        *("-d", "defender_conditions"),
        metavar="CONDITION",
        help=N_("A condition for the defender: terrain-major, fortified."),
    ),
    _many("--attacker-ally", "attacker_allies", metavar="ARMY", help=N_("Joins the attacker.")),
    _many("--defender-ally", "defender_allies", metavar="ARMY", help=N_("Joins the defender.")),
    _many("--commander", "commanders", metavar="HERO", help=N_("Leads that hero's side.")),
    _many("--without", metavar="NAME", help=N_("A unit or hero who stays behind.")),
    _many(
        *("--with", "with_heroes"),
        metavar="HERO",
        help=N_("A player's hero who fights even when the tool rolls the dice."),
    ),
    _many(
        "--rules",
        metavar="PRESET",
        help=N_("Rules for this battle alone: swade, epic or a rules file. May be repeated."),
    ),
    option("--no-mission", is_flag=True, help=N_("The battle counts as no mission.")),
    option(
        "--siege-goes-on",
        is_flag=True,
        help=N_("The battle is a raid: whoever wins, the siege goes on."),
    ),
    option("--name", default="", metavar="TEXT", help=N_("What the battle is called.")),
    place_and_date,
)


def setup(*, required: bool = True) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """ATTACKER, DEFENDER and all of a battle's options, passed on as one `setup`."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def gathered(*args: Any, **given: Any) -> Any:
            from campaign.records.battle import Setup  # Brings in the whole engine.

            chosen = {it.name: given.pop(it.name) for it in fields(Setup)}
            return function(*args, setup=Setup(**chosen), **given)

        absent: dict[str, Any] = {} if required else {"default": ""}
        sides = (argument(side, required=required, **absent) for side in ("attacker", "defender"))
        return options(*sides, _setup_options)(gathered)

    return decorate
