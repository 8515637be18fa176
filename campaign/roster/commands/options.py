"""Arguments and options of the commands for armies, units and heroes."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

from campaign.base.i18n import N_
from campaign.members.records import FIELDS, Field, Kind
from campaign.terminal.command import PATH, argument, option, options

Decorator = Callable[[Any], Any]

_PLACEHOLDERS = {
    "faction": "FACTION",
    "parry": "TEXT",
    "count": "N",
    "trait": "DIE",
    "line": "NAME",
    "text": "TEXT",
    "choice": "STATE",
    "types": "TYPE",
    "ranged": "TRAINING",
    "ranks": "RANK",
}

army_and_new_name = options(argument("army"), argument("name"))
article = option(
    "--article",
    metavar="o|a|os|as",
    help=N_("Corrects the name's article in sentences. Also none, plural or auto."),
)
gender = option("--gender", metavar="m|f", help=N_("Corrects the gender in Portuguese sentences."))
heraldry = options(
    option(
        *("--colour", "--color", "colour"),
        metavar="COLOUR",
        help=N_('Its colour in every handout: a name, or a code such as "#8b1a1a".'),
    ),
    option(
        "--arms",
        type=PATH,
        metavar="FILE",
        help=N_("Its coat of arms: a PNG or JPEG of at most 10 MB, or none."),
    ),
)
pay = option("--pay", is_flag=True, help=N_("Charge the army's purse for the newcomers."))
accept = option(
    "--accept",
    is_flag=True,
    help=N_("Go on even if wounded, prisoners, a purse or a siege would be lost."),
)
keep_missions = option(
    "--keep-missions",
    is_flag=True,
    help=N_("The unit keeps its own mission count, in place of the mean."),
)
recruiting = options(
    option("--missions", default="0", metavar="N", help=N_("The newcomers' missions; else none.")),
    keep_missions,
    pay,
)
reason_and_date = options(
    option("--reason", default="", metavar="TEXT", help=N_("Why, for the service record.")),
    option("--date", default="", metavar="TEXT", help=N_("When, in the world's own calendar.")),
)


def standing_conditions(help: str) -> Decorator:
    return option("--condition", "conditions", multiple=True, metavar="CONDITION", help=help)


def field_options(kind: Kind, required: Collection[str] = ()) -> Decorator:
    return options(*(_option_for(it, it.name in required) for it in FIELDS[kind].values()))


def named_member(*more: str) -> Decorator:
    """`[ARMY] NAME`, and `more` arguments. The command gets None for an army that is left out."""
    keys = ("army", "name", *more)

    def decorate(function: Callable[..., Any]) -> Any:
        @wraps(function)
        def shifted(*args: object, **given: object) -> Any:
            if given[keys[-1]] is None:
                words = [None, *(given[key] for key in keys[:-1])]
                given |= dict(zip(keys, words, strict=True))
            return function(*args, **given)

        # click fills arguments from the left, so it is the last one that may be missing.
        return options(
            argument("army", metavar="[ARMY]"),
            *(argument(it, required=it != keys[-1], metavar=it.upper()) for it in keys[1:]),
        )(shifted)

    return decorate


def _option_for(field: Field, required: bool) -> Decorator:
    flag = field.name.replace("_", "-")
    if field.holds == "flag":
        opposite = field.opposite or f"no-{flag}"
        return option(f"--{flag}/--{opposite}", default=None, help=field.help)
    metavar = _PLACEHOLDERS.get(field.name) or _PLACEHOLDERS[field.terms or field.holds]
    return option(f"--{flag}", required=required, metavar=metavar, help=field.help)
