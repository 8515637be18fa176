"""campaign unit"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import click

from campaign.base.i18n import N_, _
from campaign.members.records import UnitChange, UnitRecord
from campaign.members.show import unit_change_json, unit_json, unit_lines
from campaign.roster import history, units
from campaign.roster.commands.options import (
    accept,
    army_and_new_name,
    article,
    field_options,
    keep_missions,
    named_member,
    pay,
    reason_and_date,
    recruiting,
)
from campaign.roster.show import (
    figures,
    reshaped,
    service_json,
    service_sheet,
    unit_differences,
    way_out_of_demotion,
    wiped_out,
)
from campaign.rules import labels
from campaign.rules.ruleset import Rules
from campaign.terminal.command import Invocation, Reply, command, option, options
from campaign.terminal.options import destination, gm, rename
from campaign.terminal.output import Block
from campaign.treasury.show import paid_json, payments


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


@command("unit add", changes=True)
@army_and_new_name
@_unit_options("type", "soldiers")
@pay
def add(app: Invocation, army: str, name: str, **fields: object) -> Reply:
    """Raise a new unit.

    campaign unit add "Avelar" "Pikes" --type "medium infantry" --soldiers 500
    """
    change, payment = units.add_unit(app.campaign, army, name, fields)
    view = chain(_new_unit(app.rules, change.after), payments(payment))
    return Reply(unit_json(change.after) | paid_json(payment), view)


@command("unit copy", changes=True)
@named_member()
@option("--name", "new_name", metavar="NAME", help=N_("The new unit's name."))
@option("--to", metavar="ARMY", help=N_("The army to join."))
def copy(
    app: Invocation, army: str | None, name: str, new_name: str | None, to: str | None
) -> Reply:
    """Raise a unit like another, with no past of its own.

    campaign unit copy "Guard" --name "Gate Guard"
    """
    unit = units.copy_unit(app.campaign, army, name, new_name, to)
    return Reply(unit_json(unit), _new_unit(app.rules, unit))


@command("unit edit", changes=True)
@named_member()
@rename
@_unit_options()
def edit(
    app: Invocation, army: str | None, name: str, new_name: str | None, **fields: object
) -> Reply:
    """Rename, re-equip or correct a unit.

    A number with a sign is a change: --soldiers +300

    campaign unit edit "Avelar" "Guard" --ranged archer
    """
    change = units.edit_unit(app.campaign, army, name, new_name, fields)
    return Reply(
        unit_change_json(change), unit_differences(app.rules, change, fields["article"] is not None)
    )


@command("unit remove", changes=True)
@named_member()
@accept
def remove(app: Invocation, army: str | None, name: str, accept: bool) -> Reply:
    """Disband a unit.

    Its service record and its old battles stay.

    campaign unit remove "Avelar" "Militia" --accept
    """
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
    yield from unit_lines(rules, unit)


@command("unit show")
@named_member()
@gm
def show(app: Invocation, army: str | None, name: str, gm: bool) -> Reply:
    """Show a unit and its service record.

    A unit that was renamed, moved, merged or disbanded answers to its old name too.

    campaign unit show "Avelar" "Guard"
    """
    record = history.get_service_record(app.campaign, army, name)
    return Reply(service_json(record, gm), service_sheet(record, gm))


@command("unit split", changes=True)
@named_member()
@option("--soldiers", required=True, metavar="N", help=N_("How many leave."))
@option("--name", "new_name", required=True, metavar="NAME", help=N_("The new unit's name."))
def split(app: Invocation, army: str | None, name: str, soldiers: str, new_name: str) -> Reply:
    """Form a new unit from part of one.

    Both parts keep the mission count.

    campaign unit split "Avelar" "Guard" --soldiers 100 --name "Gate Watch"
    """
    change, part = units.split_unit(app.campaign, army, name, soldiers, new_name)
    rules = app.rules
    sentence = _(
        "{unit} {unit:was|were} split from {other}.", unit=part.name, other=change.after.name
    )
    view = chain(reshaped(rules, sentence, change), figures(rules, UnitChange(part, part)))
    return Reply(unit_change_json(change) | {"new_unit": unit_json(part)}, view)


@command("unit merge", changes=True)
@named_member("other")
@keep_missions
def merge(app: Invocation, army: str | None, name: str, other: str, keep_missions: bool) -> Reply:
    """Make one unit of two: OTHER joins NAME.

    They must be of one type and one ranged training. The mission count becomes their mean, weighted
    by soldiers.

    campaign unit split "Avelar" "Bowmen" --soldiers 50 --name "Scouts"
    campaign unit merge "Avelar" "Bowmen" "Scouts"
    """
    change, joined = units.merge_units(app.campaign, army, name, other, keep_missions)
    rules = app.rules
    sentence = _(
        "{other} ({soldiers}, {missions}, {quality}) {other:becomes|become} part of {unit}.",
        other=joined.name,
        soldiers=labels.soldiers(joined.soldiers),
        missions=labels.missions(joined.missions),
        quality=labels.quality_name(rules, joined.quality),
        unit=change.after.name,
    )
    view = chain(reshaped(rules, sentence, change), way_out_of_demotion(change, app.dry_run))
    return Reply(unit_change_json(change) | {"merged": unit_json(joined)}, view)


@command("unit reinforce", changes=True)
@named_member()
@option("--soldiers", metavar="N", help=N_("How many join."))
@option("--to-full", is_flag=True, help=N_("As many as bring it back to full strength."))
@recruiting
def reinforce(
    app: Invocation,
    army: str | None,
    name: str,
    soldiers: str | None,
    to_full: bool,
    missions: str,
    keep_missions: bool,
    pay: bool,
) -> Reply:
    """Add soldiers to a unit.

    The mission count becomes the mean, weighted by soldiers, so raw recruits can demote it.

    campaign unit reinforce "Avelar" "Guard" --soldiers 200
    """
    if army and soldiers is None and not to_full and name.isdecimal():
        name, soldiers = army, name  # As in `unit reinforce Guard 50`.
        army = None
    if to_full == (soldiers is not None):
        raise click.UsageError(_("Give either --soldiers or --to-full."))
    change, payment = units.reinforce_unit(
        app.campaign, army, name, soldiers, missions, keep_missions, pay
    )
    unit = change.after.name
    if arrived := change.after.soldiers - change.before.soldiers:
        soldiers = labels.soldiers(arrived)
        sentence = _(
            "{unit} {unit:is|are} reinforced with {soldiers}.", unit=unit, soldiers=soldiers
        )
    else:
        sentence = _(
            "{unit} {unit:is|are} at full strength, counting those who are away; nothing changed.",
            unit=unit,
        )
    view = chain(
        reshaped(app.rules, sentence, change),
        payments(payment),
        way_out_of_demotion(change, app.dry_run),
    )
    return Reply(unit_change_json(change) | paid_json(payment), view)


@command("unit move", changes=True)
@named_member()
@destination
def move(app: Invocation, army: str | None, name: str, to: str, new_name: str | None) -> Reply:
    """Move a unit to another army, with its missions and its record.

    campaign unit move "Avelar" "Militia" --to "Horde"
    """
    change = units.move_unit(app.campaign, army, name, to, new_name)
    before, after = change.before, change.after
    sentence = _(
        "{name} {name:moves|move} from {army} to {to}.",
        name=before.name,
        army=before.army,
        to=after.army,
    )
    return Reply(unit_change_json(change), reshaped(app.rules, sentence, change))


@command("unit train", changes=True)
@named_member()
def train(app: Invocation, army: str | None, name: str) -> Reply:
    """Train a unit of civilians, so that it is irregular no more.

    campaign unit train "Avelar" "Militia"
    """
    change = units.train_unit(app.campaign, army, name)
    if change.before.trained:
        sentence = _(
            "{unit} {unit:is|are} already trained; nothing changed. "
            "From here a unit rises by missions.",
            unit=change.after.name,
        )
    else:
        sentence = _("{unit} {unit:completes its|complete their} training.", unit=change.after.name)
    return Reply(unit_change_json(change), reshaped(app.rules, sentence, change))


@command("unit losses", changes=True)
@named_member()
@option("--soldiers", required=True, metavar="N|N%", help=N_("How many are lost, or what share."))
@reason_and_date
def losses(app: Invocation, army: str | None, name: str, soldiers: str, **why: str) -> Reply:
    """Take soldiers from a unit, outside a battle: plague, desertion, a hard winter.

    campaign unit losses "Avelar" "Knights" --soldiers 40 --reason "Camp fever"
    """
    change = units.unit_losses(app.campaign, army, name, soldiers, **why)
    lost = labels.soldiers(change.before.soldiers - change.after.soldiers)
    sentence = _("{unit} {unit:loses|lose} {soldiers}.", unit=change.after.name, soldiers=lost)
    view = chain(reshaped(app.rules, sentence, change), wiped_out([change]))
    return Reply(unit_change_json(change), view)
