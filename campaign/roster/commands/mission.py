"""campaign mission"""

from collections.abc import Iterator, Sequence
from itertools import chain

from campaign.base.i18n import N_, _
from campaign.battles.telling import amendment_sentence
from campaign.corrections import missions
from campaign.corrections.settling import Settlement
from campaign.corrections.show import settled, settlement_json
from campaign.members.deeds import MissionRecord, MissionSummary
from campaign.members.records import Amendment
from campaign.members.show import promotions_json
from campaign.roster.missions import add_mission, get_mission, list_missions
from campaign.roster.show import change_table, mission_json, wiped_out
from campaign.terminal import options
from campaign.terminal.command import Invocation, Reply, argument, command, gathering, option
from campaign.terminal.options import listed_army
from campaign.terminal.output import Block, Grid, heading, hint


@command("mission add", changes=True)
@argument("army")
@argument("title")
@option(
    *("--unit", "unit_names"),
    multiple=True,
    metavar="UNIT",
    help=N_("Only this unit. May be repeated."),
)
@options.losses
@options.place_and_date
def add(
    app: Invocation,
    army: str,
    title: str,
    unit_names: tuple[str, ...],
    place: str,
    date: str,
    losses: tuple[str, ...],
) -> Reply:
    """Count a mission for an army, a faction, or some of their units.

    campaign mission add "Avelar" "Border patrol"
    campaign mission add "Avelar" "Escort" --unit "Guard" --losses "Guard=12"
    """
    added, changes = add_mission(app.campaign, army, title, unit_names, place, date, losses)
    view = chain(_title(*added), change_table(app.rules, changes), wiped_out(changes))
    every = [mission_json(mission) for mission in added]
    return Reply(every[0] | {"missions": every, "promotions": promotions_json(changes)}, view)


@command("mission list")
@listed_army
def list_(app: Invocation, army: str | None) -> Reply:
    """List the missions of one army, or of all.

    campaign mission list "Avelar"
    """
    found = list_missions(app.campaign, army)
    return Reply([mission_json(mission) for mission in found], _table(found))


@command("mission show")
@options.number_argument(required=True)
def show(app: Invocation, number: int) -> Reply:
    """Show who went on a mission, their losses, and any corrections.

    campaign mission show 1
    """
    mission = get_mission(app.campaign, number)
    roll = Grid(
        [_("Unit"), _("Soldiers"), _("Lost")],
        [(unit.name, unit.soldiers, unit.lost) for unit in mission.units],
        indent=2,
    )
    view = chain(_title(mission), [roll], map(amendment_sentence, mission.amendments))
    return Reply(mission_json(mission), view)


@command("mission edit", changes=True)
@options.number_argument(required=True)
@option("--title", metavar="TEXT", help=N_("A new title."))
@options.corrections
@gathering("edits", missions.MissionEdits)
def edit(app: Invocation, number: int, edits: missions.MissionEdits) -> Reply:
    """Correct a past mission.

    The difference is applied to the units today, and the correction stays on record.

    campaign mission edit 1 --losses "Guard=20" --place "Old Ford"
    """
    corrected = missions.edit_mission(app.campaign, number, edits)
    return _corrected(app, *corrected)


@command("mission remove", changes=True)
@options.number_argument(required=True)
def remove(app: Invocation, number: int) -> Reply:
    """Strike out a mission, taking back today what it counted and cost.

    campaign mission remove 1
    """
    mission, settlement = missions.remove_mission(app.campaign, number)
    return _corrected(app, mission, mission.amendments[-1:], settlement)


def _corrected(
    app: Invocation, mission: MissionRecord, made: Sequence[Amendment], settlement: Settlement
) -> Reply:
    corrections = [amendment_sentence(amendment) for amendment in made]
    view = chain(_title(mission), settled(app.rules, corrections, settlement))
    return Reply(mission_json(mission) | {"today": settlement_json(settlement)}, view)


def _title(*alike: MissionRecord) -> Iterator[Block]:
    for it in alike:
        names = {"number": str(it.number), "army": it.army, "title": it.title}
        yield heading(_("Mission {number} for {army}: {title}", **names))
    if setting := " · ".join(filter(None, [alike[0].place, alike[0].shown_date])):
        yield setting


def _table(found: Sequence[MissionSummary]) -> Iterator[Block]:
    if not found:
        yield from hint(
            _("There are no missions yet. Count one:"),
            _('campaign mission add "Avelar" "Border patrol"'),
        )
        return
    yield Grid(
        ["#", _("Army"), _("Mission"), _("Place"), _("Date"), _("Units"), _("Lost")],
        [
            (
                str(it.number),
                it.army,
                it.title,
                it.place,
                it.shown_date,
                it.unit_count,
                it.soldiers_lost,
            )
            for it in found
        ],
    )
