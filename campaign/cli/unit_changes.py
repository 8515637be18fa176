"""campaign unit: what happens to a unit over the years."""

from itertools import chain
from typing import Any

import click

from campaign.actions import reshaping, service_record, winter
from campaign.cli import roster_options
from campaign.cli import shared_options as shared
from campaign.cli.change_options import destination
from campaign.cli.command import Invocation, Reply, command, option
from campaign.cli.json.roster import paid_json, unit_change_json, unit_json
from campaign.cli.json.service import service_json
from campaign.cli.roster_options import named_member
from campaign.cli.views import changes as views
from campaign.cli.views.service import service_sheet
from campaign.i18n import N_, _
from campaign.records.roster import UnitChange
from campaign.wording import labels


@command(
    "unit show",
    help=N_(
        "Show a unit and its service record.\n\n"
        "A unit that was renamed, moved, merged or disbanded answers to its old name too."
    ),
    example=N_('campaign unit show "Avelar" "Guard"'),
)
@named_member()
@shared.gm
def show(app: Invocation, army: str | None, name: str, gm: bool) -> Reply:
    record = service_record.get_service_record(app.campaign, army, name)
    return Reply(service_json(record, gm), service_sheet(record, gm))


@command(
    "unit split",
    help=N_("Form a new unit from part of one.\n\nBoth parts keep the mission count."),
    example=N_('campaign unit split "Avelar" "Guard" --soldiers 100 --name "Gate Watch"'),
    changes=True,
)
@named_member()
@option("--soldiers", required=True, metavar="N", help=N_("How many leave."))
@option("--name", "new_name", required=True, metavar="NAME", help=N_("The new unit's name."))
def split(app: Invocation, army: str | None, name: str, soldiers: str, new_name: str) -> Reply:
    change, part = reshaping.split_unit(app.campaign, army, name, soldiers, new_name)
    rules = app.rules
    sentence = _(
        "{unit} {unit:was|were} split from {other}.", unit=part.name, other=change.after.name
    )
    view = chain(
        views.reshaped(rules, sentence, change), views.figures(rules, UnitChange(part, part))
    )
    return Reply(unit_change_json(change) | {"new_unit": unit_json(part)}, view)


@command(
    "unit merge",
    help=N_(
        "Make one unit of two: OTHER joins NAME.\n\n"
        "They must be of one type and one ranged training. The mission count becomes their mean, "
        "weighted by soldiers."
    ),
    example=N_(
        'campaign unit split "Avelar" "Bowmen" --soldiers 50 --name "Scouts"\n'
        'campaign unit merge "Avelar" "Bowmen" "Scouts"'
    ),
    changes=True,
)
@named_member("other")
@roster_options.keep_missions
def merge(app: Invocation, army: str | None, name: str, other: str, keep_missions: bool) -> Reply:
    change, joined = reshaping.merge_units(app.campaign, army, name, other, keep_missions)
    rules = app.rules
    sentence = _(
        "{other} ({soldiers}, {missions}, {quality}) {other:becomes|become} part of {unit}.",
        other=joined.name,
        soldiers=labels.soldiers(joined.soldiers),
        missions=labels.missions(joined.missions),
        quality=labels.quality_name(rules, joined.quality),
        unit=change.after.name,
    )
    view = chain(
        views.reshaped(rules, sentence, change), views.way_out_of_demotion(change, app.dry_run)
    )
    return Reply(unit_change_json(change) | {"merged": unit_json(joined)}, view)


@command(
    "unit reinforce",
    help=N_(
        "Add soldiers to a unit.\n\n"
        "The mission count becomes the mean, weighted by soldiers, so raw recruits can demote it."
    ),
    example=N_('campaign unit reinforce "Avelar" "Guard" --soldiers 200'),
    changes=True,
)
@named_member()
@option("--soldiers", metavar="N", help=N_("How many join."))
@option("--to-full", is_flag=True, help=N_("As many as bring it back to full strength."))
@roster_options.recruiting
def reinforce(
    app: Invocation, army: str | None, name: str, soldiers: str | None, to_full: bool, **how: Any
) -> Reply:
    if to_full == (soldiers is not None):
        raise click.UsageError(_("Give either --soldiers or --to-full."))
    change, payment = winter.reinforce_unit(app.campaign, army, name, soldiers, **how)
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
        views.reshaped(app.rules, sentence, change),
        views.payments(payment),
        views.way_out_of_demotion(change, app.dry_run),
    )
    return Reply(unit_change_json(change) | paid_json(payment), view)


@command(
    "unit move",
    help=N_("Move a unit to another army, with its missions and its record."),
    example=N_('campaign unit move "Avelar" "Militia" --to "Horde"'),
    changes=True,
)
@named_member()
@destination
def move(app: Invocation, army: str | None, name: str, to: str, new_name: str | None) -> Reply:
    change = reshaping.move_unit(app.campaign, army, name, to, new_name)
    before, after = change.before, change.after
    sentence = _(
        "{name} {name:moves|move} from {army} to {to}.",
        name=before.name,
        army=before.army,
        to=after.army,
    )
    return Reply(unit_change_json(change), views.reshaped(app.rules, sentence, change))


@command(
    "unit train",
    help=N_("Train a unit of civilians, so that it is irregular no more."),
    example=N_('campaign unit train "Avelar" "Militia"'),
    changes=True,
)
@named_member()
def train(app: Invocation, army: str | None, name: str) -> Reply:
    change = reshaping.train_unit(app.campaign, army, name)
    if change.before.trained:
        sentence = _(
            "{unit} {unit:is|are} already trained; nothing changed. "
            "From here a unit rises by missions.",
            unit=change.after.name,
        )
    else:
        sentence = _("{unit} {unit:completes its|complete their} training.", unit=change.after.name)
    return Reply(unit_change_json(change), views.reshaped(app.rules, sentence, change))


@command(
    "unit losses",
    help=N_("Take soldiers from a unit, outside a battle: plague, desertion, a hard winter."),
    example=N_('campaign unit losses "Avelar" "Knights" --soldiers 40 --reason "Camp fever"'),
    changes=True,
)
@named_member()
@option("--soldiers", required=True, metavar="N|N%", help=N_("How many are lost, or what share."))
@roster_options.reason_and_date
def losses(app: Invocation, army: str | None, name: str, soldiers: str, **why: str) -> Reply:
    change = winter.unit_losses(app.campaign, army, name, soldiers, **why)
    lost = labels.soldiers(change.before.soldiers - change.after.soldiers)
    sentence = _("{unit} {unit:loses|lose} {soldiers}.", unit=change.after.name, soldiers=lost)
    view = chain(views.reshaped(app.rules, sentence, change), views.wiped_out([change]))
    return Reply(unit_change_json(change), view)
