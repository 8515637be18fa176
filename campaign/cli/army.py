"""campaign army"""

from typing import Any

from campaign.actions import armies
from campaign.cli import shared_options as shared
from campaign.cli.command import Invocation, Reply, argument, command, option, options
from campaign.cli.json.roster import army_json, army_summary_json
from campaign.cli.views import roster as views
from campaign.i18n import N_, _

_army_options = options(
    option("--faction", metavar="NAME", help=N_("Armies of one faction can fight as one side.")),
    shared.notes_and_secret,
)


@command(
    "army add",
    help=N_("Add an army."),
    example=N_('campaign army add "Highlands" --faction "Free Realms"'),
    changes=True,
)
@argument("name")
@_army_options
def add(app: Invocation, name: str, **fields: Any) -> Reply:
    army = armies.add_army(app.campaign, name, armies.ArmyFields(**fields))
    added = _("New army: {army}.", army=army.name)
    return Reply(army_json(army), [added, *views.no_units(army.name)])


@command("army list", help=N_("List the armies."), example=N_("campaign army list"))
def list_(app: Invocation) -> Reply:
    found = armies.list_armies(app.campaign)
    return Reply([army_summary_json(army) for army in found], views.army_table(found))


@command(
    "army show",
    help=N_("Show an army, with the sum behind each unit's power."),
    example=N_('campaign army show "Avelar"'),
)
@argument("army")
@shared.gm
def show(app: Invocation, army: str, gm: bool) -> Reply:
    roster = armies.get_roster(app.campaign, army)
    (found,) = roster.armies
    return Reply(army_json(found, gm), views.army_sheet(roster.rules, found, gm))


@command(
    "army edit",
    help=N_("Change an army's name, faction or notes."),
    example=N_('campaign army edit "Avelar" --faction "Northern League"'),
    changes=True,
)
@argument("army")
@shared.rename
@_army_options
def edit(app: Invocation, army: str, new_name: str | None, **fields: Any) -> Reply:
    before, after = armies.edit_army(app.campaign, army, new_name, armies.ArmyFields(**fields))
    label = _("Faction")
    view = views.differences(before, after, {label: before.faction}, {label: after.faction})
    return Reply(army_json(after), view)


@command(
    "army remove",
    help=N_("Remove an army, with its units and heroes.\n\nIts old battles stay on record."),
    example=N_('campaign army remove "Horde"'),
    changes=True,
)
@argument("army")
def remove(app: Invocation, army: str) -> Reply:
    gone = armies.remove_army(app.campaign, army)
    view = [
        _("Army removed: {army}.", army=gone.name),
        _(
            "Units that went with it: {units}. Heroes: {heroes}.",
            units=len(gone.units),
            heroes=len(gone.heroes),
        ),
        _("If that was a mistake: campaign undo"),
    ]
    return Reply(army_json(gone), view)
