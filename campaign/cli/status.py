"""campaign status"""

from campaign.actions.status import get_status
from campaign.cli.command import Invocation, Reply, command
from campaign.cli.json.status import status_json
from campaign.cli.views.status import overview
from campaign.i18n import N_


@command("status", help=N_("Where things stand before a game."), example=N_("campaign status"))
def status(app: Invocation) -> Reply:
    found = get_status(app.campaign)
    # Left unbuilt unless asked for: the document lists all that the view cuts short.
    return Reply(status_json(found) if app.as_json else None, overview(found))
