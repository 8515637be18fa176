"""campaign status"""

from campaign.actions.armies import list_armies
from campaign.actions.campaigns import campaign_name
from campaign.cli.command import Invocation, Reply, command
from campaign.cli.documents.roster import army_summary_json
from campaign.cli.terminal import heading
from campaign.cli.views.roster import army_table
from campaign.i18n import N_


@command("status", help=N_("Where things stand before a game."), example=N_("campaign status"))
def status(app: Invocation) -> Reply:
    name, armies = campaign_name(app.campaign), list_armies(app.campaign)
    data = {"name": name, "armies": [army_summary_json(army) for army in armies]}
    return Reply(data, [heading(name), "", *army_table(armies)])
