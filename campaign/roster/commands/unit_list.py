"""campaign unit list, apart from the commands that change units so that it starts quickly."""

from collections.abc import Iterator

from campaign.members.queries import get_roster
from campaign.members.records import Roster
from campaign.members.show import no_armies, no_units, secrets, unit_json, unit_table
from campaign.terminal import options
from campaign.terminal.command import Invocation, Reply, command
from campaign.terminal.options import listed_army
from campaign.terminal.output import Block, heading


@command("unit list")
@listed_army
@options.gm
def list_(app: Invocation, army: str | None, gm: bool) -> Reply:
    """List the units of an army or a faction, or all.

    campaign unit list "Avelar"
    """
    roster = get_roster(app.campaign, army)
    return Reply([unit_json(unit, gm) for unit in roster.units], _tables(roster, gm))


def _tables(roster: Roster, gm: bool) -> Iterator[Block]:
    if not roster.armies:
        yield from no_armies()
    for place, army in enumerate(roster.armies):
        if place:
            yield ""
        if army.units:
            yield heading(army.name)
            yield unit_table(roster.rules, army.units)
            yield from secrets(army.units if gm else ())
        else:
            yield from no_units(army.name)
