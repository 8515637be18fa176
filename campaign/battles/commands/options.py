"""The options that set up a battle."""

from collections.abc import Callable
from typing import Any

from campaign.base.i18n import N_
from campaign.battles.records import Setup
from campaign.terminal.command import argument, gathering, option, options
from campaign.terminal.options import place_and_date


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
    option(
        "--elsewhere",
        is_flag=True,
        help=N_("A garrison meets its besiegers at the --place given, away from the siege."),
    ),
    option("--name", default="", metavar="TEXT", help=N_("What the battle is called.")),
    place_and_date,
)


def setup(*, required: bool = True) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """ATTACKER, DEFENDER and all of a battle's options, passed on as one `setup`."""
    absent: dict[str, Any] = {} if required else {"default": ""}
    sides = (argument(side, required=required, **absent) for side in ("attacker", "defender"))
    return options(*sides, _setup_options, gathering("setup", Setup))
