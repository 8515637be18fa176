"""campaign mission"""

from campaign.actions import missions
from campaign.cli import shared_options as shared
from campaign.cli.command import Invocation, Reply, argument, command, option
from campaign.cli.documents.roster import promotions_json, unit_json
from campaign.cli.views import roster as views
from campaign.i18n import N_, _


@command(
    "mission add",
    help=N_("Count a mission for an army, or for some of its units."),
    example=N_('campaign mission add "Avelar" "Border patrol"'),
    changes=True,
)
@argument("army")
@argument("title")
@option(
    "--unit", "units", multiple=True, metavar="UNIT", help=N_("Only this unit. May be repeated.")
)
@shared.place_and_date
def add(
    app: Invocation, army: str, title: str, units: tuple[str, ...], place: str, date: str
) -> Reply:
    mission = missions.add_mission(app.campaign, army, title, units, place, date)
    data = {
        "id": mission.number,
        "title": mission.title,
        "units": [unit_json(change.after) for change in mission.changes],
        "promotions": promotions_json(mission.changes),
    }
    counted = _("Mission for {army}: {title}.", army=mission.army, title=mission.title)
    return Reply(data, [counted, *views.promotions(app.rules, mission.changes)])
