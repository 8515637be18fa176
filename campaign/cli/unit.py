"""campaign unit: adding, listing, editing and removing."""

from collections.abc import Callable, Iterator
from typing import Any

from campaign.actions import armies, units
from campaign.cli import shared_options as shared
from campaign.cli.command import Invocation, Reply, argument, command, option, options
from campaign.cli.json.roster import unit_change_json, unit_json
from campaign.cli.terminal import Block, heading
from campaign.cli.views import roster as views
from campaign.i18n import N_, _
from campaign.records.roster import Roster
from campaign.wording import labels


def _unit_options(required: bool) -> Callable[[Any], Any]:
    return options(
        option(
            "--type",
            required=required,
            metavar="TYPE",
            help=N_('The troop type, such as "heavy cavalry". See: campaign rules show'),
        ),
        option(
            "--soldiers",
            required=required,
            metavar="N",
            help=N_("How many soldiers, or how many siege engines."),
        ),
        option("--ranged", metavar="TRAINING", help=N_("Slinger, archer, expert archer or none.")),
        option("--missions", metavar="N", help=N_("Missions completed so far.")),
        option(
            "--quality",
            metavar="QUALITY",
            help=N_("Instead of --missions: the lowest count that earns this quality."),
        ),
        option(
            "--trained/--untrained",
            default=None,
            help=N_("Untrained civilians are irregular, whatever their missions."),
        ),
        shared.notes_and_secret,
    )


@command(
    "unit add",
    help=N_("Raise a new unit."),
    example=N_('campaign unit add "Avelar" "Pikes" --type "medium infantry" --soldiers 500'),
    changes=True,
)
@shared.army_and_name
@_unit_options(required=True)
def add(app: Invocation, army: str, name: str, **fields: Any) -> Reply:
    unit = units.add_unit(app.campaign, army, name, units.UnitFields(**fields))
    added = _("New unit in {army}:", army=unit.army)
    return Reply(unit_json(unit), [added, *views.unit_lines(app.rules, unit)])


@command(
    "unit list",
    help=N_("List the units of one army, or of all."),
    example=N_('campaign unit list "Avelar"'),
)
@argument("army", required=False)
@shared.gm
def list_(app: Invocation, army: str | None, gm: bool) -> Reply:
    roster = armies.get_roster(app.campaign, army)
    return Reply([unit_json(unit, gm) for unit in roster.units], _tables(roster, gm))


@command(
    "unit edit",
    help=N_("Rename, re-equip or correct a unit."),
    example=N_('campaign unit edit "Avelar" "Guard" --ranged archer'),
    changes=True,
)
@shared.army_and_name
@shared.rename
@_unit_options(required=False)
def edit(app: Invocation, army: str, name: str, new_name: str | None, **fields: Any) -> Reply:
    change = units.edit_unit(app.campaign, army, name, new_name, units.UnitFields(**fields))
    return Reply(unit_change_json(change), views.unit_differences(app.rules, change))


@command(
    "unit remove",
    help=N_("Disband a unit.\n\nIts service record and its old battles stay."),
    example=N_('campaign unit remove "Avelar" "Militia"'),
    changes=True,
)
@shared.army_and_name
def remove(app: Invocation, army: str, name: str) -> Reply:
    unit = units.remove_unit(app.campaign, army, name)
    removed = _("Unit removed from {army}: {unit}.", army=unit.army, unit=unit.name)
    cost = _(
        "The army is weaker by {soldiers} and {power} of power.",
        soldiers=labels.soldiers(unit.soldiers),
        power=unit.power,
    )
    return Reply(unit_json(unit), [removed, cost, _("If that was a mistake: campaign undo")])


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
