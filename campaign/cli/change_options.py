"""Options shared by the commands that move units and heroes, or correct the past."""

from campaign.cli.command import option, options
from campaign.i18n import N_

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
