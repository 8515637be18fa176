"""campaign unit: adding, copying, editing and removing."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from campaign.actions import units
from campaign.cli import shared_options as shared
from campaign.cli.command import Invocation, Reply, command, option, options
from campaign.cli.json.roster import paid_json, unit_change_json, unit_json
from campaign.cli.roster_options import (
    accept,
    army_and_new_name,
    article,
    field_options,
    named_member,
    pay,
)
from campaign.cli.terminal import Block
from campaign.cli.views import roster as views
from campaign.cli.views.changes import payments, unit_differences
from campaign.i18n import N_, _
from campaign.records.roster import UnitRecord
from campaign.rules.ruleset import Rules
from campaign.wording import labels


def _unit_options(*required: str) -> Callable[[Any], Any]:
    return options(
        field_options("unit", required),
        option(
            "--quality",
            metavar="QUALITY",
            help=N_("Instead of --missions: the lowest count that earns this quality."),
        ),
        article,
    )


@command(
    "unit add",
    help=N_("Raise a new unit."),
    example=N_('campaign unit add "Avelar" "Pikes" --type "medium infantry" --soldiers 500'),
    changes=True,
)
@army_and_new_name
@_unit_options("type", "soldiers")
@pay
def add(app: Invocation, army: str, name: str, **fields: Any) -> Reply:
    change, payment = units.add_unit(app.campaign, army, name, fields)
    view = chain(_new_unit(app.rules, change.after), payments(payment))
    return Reply(unit_json(change.after) | paid_json(payment), view)


@command(
    "unit copy",
    help=N_("Raise a unit like another, with no past of its own."),
    example=N_('campaign unit copy "Guard" --name "Gate Guard"'),
    changes=True,
)
@named_member()
@option("--name", "new_name", metavar="NAME", help=N_("The new unit's name."))
@option("--to", metavar="ARMY", help=N_("The army to join."))
def copy(
    app: Invocation, army: str | None, name: str, new_name: str | None, to: str | None
) -> Reply:
    unit = units.copy_unit(app.campaign, army, name, new_name, to)
    return Reply(unit_json(unit), _new_unit(app.rules, unit))


@command(
    "unit edit",
    help=N_(
        "Rename, re-equip or correct a unit.\n\nA number with a sign is a change: --soldiers +300"
    ),
    example=N_('campaign unit edit "Avelar" "Guard" --ranged archer'),
    changes=True,
)
@named_member()
@shared.rename
@_unit_options()
def edit(
    app: Invocation, army: str | None, name: str, new_name: str | None, **fields: Any
) -> Reply:
    change = units.edit_unit(app.campaign, army, name, new_name, fields)
    return Reply(
        unit_change_json(change), unit_differences(app.rules, change, fields["article"] is not None)
    )


@command(
    "unit remove",
    help=N_("Disband a unit.\n\nIts service record and its old battles stay."),
    example=N_('campaign unit remove "Avelar" "Militia" --accept'),
    changes=True,
)
@named_member()
@accept
def remove(app: Invocation, army: str | None, name: str, accept: bool) -> Reply:
    unit = units.remove_unit(app.campaign, army, name, accept)
    removed = _("Unit removed from {army}: {unit}.", army=unit.army, unit=unit.name)
    cost = _(
        "The army is weaker by {soldiers} and {power} of power.",
        soldiers=labels.soldiers(unit.soldiers),
        power=unit.power,
    )
    return Reply(unit_json(unit), [removed, cost, _("If that was a mistake: campaign undo")])


def _new_unit(rules: Rules, unit: UnitRecord) -> Iterator[Block]:
    yield _("New unit in {army}:", army=unit.army)
    yield from views.unit_lines(rules, unit)
