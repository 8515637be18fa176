"""campaign army: a whole army's recruits and losses."""

from collections.abc import Iterator, Sequence
from typing import Any

from campaign.actions import winter
from campaign.cli import roster_options
from campaign.cli.command import Invocation, Reply, argument, command
from campaign.cli.json.roster import changes_json, paid_json
from campaign.cli.terminal import Block
from campaign.cli.views import changes as views
from campaign.i18n import N_, _
from campaign.records.roster import Recruitment
from campaign.rules.ruleset import Rules
from campaign.wording import labels


@command(
    "army reinforce",
    help=N_(
        "Bring every unit of an army or a faction back to full strength.\n\n"
        "That is its greatest since it was last split or merged, counting its wounded and "
        "prisoners. Raw recruits can demote a unit."
    ),
    example=N_('campaign army reinforce "Avelar" --pay'),
    changes=True,
)
@argument("army")
@roster_options.recruiting
def reinforce(app: Invocation, army: str, **how: Any) -> Reply:
    recruited = winter.reinforce_armies(app.campaign, army, **how)
    document = changes_json([it.change for it in recruited])
    paid = paid_json(*(it.payment for it in recruited))
    return Reply(document | paid, _reinforced(app.rules, recruited, app.dry_run))


@command(
    "army losses",
    help=N_(
        "Take soldiers from every unit of an army or a faction: a hard winter, a plague.\n\n"
        "Give a share, which is rounded down in each unit, or a number to spread by size."
    ),
    example=N_('campaign army losses "Horde" 5% --reason "A hard winter"'),
    changes=True,
)
@argument("army")
@argument("soldiers", metavar="N|N%")
@roster_options.reason_and_date
def losses(app: Invocation, army: str, soldiers: str, reason: str, date: str) -> Reply:
    changes = winter.army_losses(app.campaign, army, soldiers, reason, date)
    lost = labels.soldiers(sum(it.before.soldiers - it.after.soldiers for it in changes))
    view = [
        _("Losses in all: {soldiers}.", soldiers=lost),
        *views.change_table(app.rules, changes),
        *views.wiped_out(changes),
    ]
    return Reply(changes_json(changes), view)


def _reinforced(rules: Rules, recruited: Sequence[Recruitment], dry_run: bool) -> Iterator[Block]:
    if not recruited:
        yield _("Every unit is at full strength, counting those who are away; nothing changed.")
        return
    changes = [it.change for it in recruited]
    arrived = labels.soldiers(sum(it.after.soldiers - it.before.soldiers for it in changes))
    yield _("Recruits in all: {soldiers}.", soldiers=arrived)
    yield from views.change_table(rules, changes)
    yield from views.payments(*(it.payment for it in recruited))
    if any(it.demoted for it in changes):
        yield (
            _("To keep each unit's missions, add --keep-missions.")
            if dry_run
            else _(
                'To keep each unit\'s missions: "campaign undo", then again with --keep-missions.'
            )
        )
