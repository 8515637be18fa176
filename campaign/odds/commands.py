"""campaign odds"""

from dataclasses import replace

import click

from campaign.base.i18n import N_, _
from campaign.battles.commands import options
from campaign.battles.records import Setup
from campaign.odds.actions import Questions, get_odds
from campaign.odds.show import odds_json, odds_view
from campaign.terminal import output
from campaign.terminal.command import Invocation, Reply, command, gathering, option


@command("odds")
@options.setup(required=False)
@option(
    "--soldiers",
    multiple=True,
    metavar="UNIT=N",
    help=N_('What if a unit had "Guard=600", "Guard=+200" or "Guard=-100"? May be repeated.'),
)
@option("--by-token", is_flag=True, help=N_("Show how the odds move with each token."))
@option(
    "--how-many",
    metavar="TYPE",
    help=N_("How many more of these troops, a kind or a unit, would even the odds."),
)
@option("--side", metavar="SIDE", help=N_("Who gets them; else the unit's side, or the underdog."))
@option("--chance", default="50", metavar="N", help=N_("The chance to reach, if not 50%."))
@gathering("asked", Questions)
def odds(app: Invocation, setup: Setup, asked: Questions) -> Reply:
    """The chances of a battle, before it is fought.

    It takes the same set-up as a battle, counts the players' heroes in and Bennies out, and changes
    nothing. With no sides, it gives the odds of the open battle from here.

    campaign odds "Avelar" "Horde" -d fortified --soldiers "Guard=-100" --by-token
    campaign odds "Avelar" "Horde" --how-many "heavy infantry veteran"
    """
    if setup.attacker and not setup.defender:
        raise click.UsageError(_("Name the defender too."))
    with output.progress(_("Working out the odds…")) as relabel:

        def advanced(share: float) -> None:
            relabel(_("Working out the odds… {share}%", share=int(100 * share)))

        found = get_odds(app.campaign, setup, replace(asked, without_players=True), advanced)
    return Reply(odds_json(found), odds_view(found))
