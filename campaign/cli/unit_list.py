"""campaign unit list, apart from the commands that change units so that it starts quickly."""

from collections.abc import Iterator

from campaign.actions.roster import get_roster
from campaign.cli import shared_options as shared
from campaign.cli.command import Invocation, Reply, argument, command
from campaign.cli.json.roster import unit_json
from campaign.cli.terminal import Block, heading
from campaign.cli.views import roster as views
from campaign.i18n import N_
from campaign.records.roster import Roster


@command(
    "unit list",
    help=N_("List the units of an army or a faction, or all."),
    example=N_('campaign unit list "Avelar"'),
)
@argument("army", required=False)
@shared.gm
def list_(app: Invocation, army: str | None, gm: bool) -> Reply:
    roster = get_roster(app.campaign, army)
    return Reply([unit_json(unit, gm) for unit in roster.units], _tables(roster, gm))


def _tables(roster: Roster, gm: bool) -> Iterator[Block]:
    if not roster.armies:
        yield from views.no_armies()
    for place, army in enumerate(roster.armies):
        if place:
            yield ""
        if army.units:
            yield heading(army.name)
            yield views.unit_table(roster.rules, army.units)
            yield from views.secrets(army.units if gm else ())
        else:
            yield from views.no_units(army.name)
