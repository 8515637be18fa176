"""campaign army"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from campaign.base.i18n import N_, _, ngettext
from campaign.base.language import language
from campaign.members.queries import get_roster, is_faction, list_armies
from campaign.members.records import ArmyRecord, IncomeChange
from campaign.members.show import (
    army_json,
    army_members,
    army_sheet,
    army_summary_json,
    army_table,
    changes_json,
    faction_json,
    faction_sheet,
    heraldry_json,
    no_units,
    players_among,
)
from campaign.roster import armies, units
from campaign.roster.commands.options import (
    accept,
    article,
    field_options,
    heraldry,
    reason_and_date,
    recruiting,
    standing_conditions,
)
from campaign.roster.show import (
    army_differences,
    change_table,
    faction_differences,
    in_sentences,
    wiped_out,
)
from campaign.roster.units import Recruitment
from campaign.rules import labels
from campaign.rules.ruleset import Rules
from campaign.story.news import money
from campaign.terminal.command import Invocation, Reply, argument, command, option, options
from campaign.terminal.options import each_or_split, gm, rename
from campaign.terminal.output import Block
from campaign.treasury.show import paid_json, payments

_army_options = options(
    field_options("army"),
    option(
        "--player/--no-player",
        default=None,
        help=N_("Whether it is the players', so that handouts show it. Else its heroes decide."),
    ),
    standing_conditions(
        N_("A condition in all of its battles, such as fearless. May be repeated; none clears.")
    ),
    option(
        "--income",
        metavar="AMOUNT",
        help=N_("What comes into its purse on each pay day. With a sign, it is a change."),
    ),
    heraldry,
    article,
)


@command("army add", changes=True)
@argument("name")
@option(
    "--troops",
    multiple=True,
    metavar="TEXT",
    help=N_(
        "Its units, in one line. They are of average quality unless you say. "
        '"1 dragon [800]" brings a type and its value, and "commander Snik d8" a leader.'
    ),
)
@_army_options
def add(app: Invocation, name: str, troops: tuple[str, ...], **typed: object) -> Reply:
    """Add an army.

    campaign army add "Highlands" --faction "Free Realms"
    campaign army add "Raiders" --troops "600 light cavalry veteran, 900 light infantry"
    """
    army = armies.add_army(app.campaign, name, typed, troops)
    return Reply(
        army_json(army), chain(_new_army(app.rules, army), _income(app.rules, typed), _whose(typed))
    )


@command("army list")
def list_(app: Invocation) -> Reply:
    """List the armies.

    campaign army list
    """
    found = list_armies(app.campaign)
    view = chain(army_table(found), players_among(found))
    return Reply([army_summary_json(army) for army in found], view)


@command("army show")
@argument("army")
@gm
def show(app: Invocation, army: str, gm: bool) -> Reply:
    """Show an army or a faction, with the sum behind each unit's power.

    campaign army show "Avelar"
    """
    roster = get_roster(app.campaign, army)
    if roster.faction:
        return Reply(faction_json(roster, gm), faction_sheet(roster, gm))
    (found,) = roster.armies
    return Reply(army_json(found, gm), army_sheet(roster.rules, found, gm))


@command("army edit", changes=True)
@argument("army")
@rename
@_army_options
@each_or_split
@accept
def edit(
    app: Invocation,
    army: str,
    new_name: str | None,
    each: bool | None,
    accept: bool,
    **typed: object,
) -> Reply:
    """Change an army's name, faction, colour or notes.

    Given a faction, it changes the faction's own name, article, colour or arms.

    campaign army edit "Avelar" --faction "Northern League" --colour green
    """
    if is_faction(app.campaign, army):
        was, faction, incomes = armies.edit_faction(app.campaign, army, new_name, typed, each)
        document = {"faction": faction.name, **heraldry_json(faction)}
        more = _also_set(app.rules, faction.name, typed, incomes)
        return Reply(document, faction_differences(was, faction, more))
    before, after, incomes = armies.edit_army(app.campaign, army, new_name, typed, accept)
    more = _also_set(app.rules, after.name, typed, incomes)
    return Reply(army_json(after), army_differences(app.rules, before, after, more))


@command("army copy", changes=True)
@argument("army")
@argument("new_name", metavar="NAME")
def copy(app: Invocation, army: str, new_name: str) -> Reply:
    """Add an army like another.

    It has like units and leaders, with no past. Players' heroes and secrets are not copied.

    campaign army copy "Horde" "Second Horde"
    """
    new = armies.copy_army(app.campaign, army, new_name)
    return Reply(army_json(new), _new_army(app.rules, new))


@command("army merge", changes=True)
@argument("army")
@argument("other")
@accept
def merge(app: Invocation, army: str, other: str, accept: bool) -> Reply:
    """Make one army of two: OTHER joins ARMY.

    Its units, heroes, purse, prisoners and story go with it.

    campaign army merge "Avelar" "Horde"
    """
    whole, joined = armies.merge_armies(app.campaign, army, other, accept)
    sentence = _(
        "{other} {other:becomes|become} part of {army}.", other=joined.name, army=whole.name
    )
    view = [sentence, *army_members(app.rules, whole)]
    return Reply(army_json(whole) | {"merged": army_json(joined)}, view)


@command("army remove", changes=True)
@argument("army")
@accept
def remove(app: Invocation, army: str, accept: bool) -> Reply:
    """Remove an army, with its units and heroes.

    Its old battles stay on record.

    campaign army remove "Horde" --accept
    """
    gone = armies.remove_army(app.campaign, army, accept)
    view = [
        _("Army removed: {army}.", army=gone.name),
        _(
            "With it went {units} and {heroes}.",
            units=ngettext("{n} unit", "{n} units", len(gone.units)),
            heroes=ngettext("{n} hero", "{n} heroes", len(gone.heroes)),
        ),
        _("If that was a mistake: campaign undo"),
    ]
    return Reply(army_json(gone), view)


def _new_army(rules: Rules, army: ArmyRecord) -> Iterator[Block]:
    yield _("New army: {army}.", army=army.name)
    if language() == "pt-BR":  # In English a wrong guess is rare, and costs little.
        yield (in_sentences(army.name) + " " + _("If that is wrong: campaign army edit --article"))
    yield from army_members(rules, army) if army.units else no_units(army.name)


def _also_set(
    rules: Rules, name: str, typed: dict[str, Any], incomes: list[IncomeChange]
) -> list[str]:
    """What an edit has set that is not on the army's own record."""
    article = [in_sentences(name)] * (typed["article"] is not None)
    return article + [_income_change(rules, it) for it in incomes] + _whose(typed)


def _income_change(rules: Rules, change: IncomeChange) -> str:
    before, after = money(rules, change.before), money(rules, change.after)
    return _("Income of {name}: {before} → {after}", name=change.army, before=before, after=after)


def _whose(typed: dict[str, Any]) -> list[str]:
    if typed["player"] is None:
        return []
    return [_("Now belongs to the players.") if typed["player"] else _("Now belongs to the GM.")]


def _income(rules: Rules, typed: dict[str, Any]) -> list[str]:
    if typed["income"] is None:
        return []
    from campaign.rules.war.treasury import read_amount

    return [
        _("Income on each pay day: {amount}.", amount=money(rules, read_amount(typed["income"])))
    ]


@command("army reinforce", changes=True)
@argument("army")
@recruiting
def reinforce(app: Invocation, army: str, missions: str, keep_missions: bool, pay: bool) -> Reply:
    """Bring every unit of an army or a faction back to full strength.

    That is its greatest since it was last split or merged, counting its wounded and prisoners. Raw
    recruits can demote a unit.

    campaign army reinforce "Avelar" --pay
    """
    recruited = units.reinforce_armies(app.campaign, army, missions, keep_missions, pay)
    document = changes_json([it.change for it in recruited])
    paid = paid_json(*(it.payment for it in recruited))
    return Reply(document | paid, _reinforced(app.rules, recruited, app.dry_run))


@command("army losses", changes=True)
@argument("army")
@argument("soldiers", metavar="N|N%")
@reason_and_date
def losses(app: Invocation, army: str, soldiers: str, reason: str, date: str) -> Reply:
    """Take soldiers from every unit of an army or a faction: a hard winter, a plague.

    Give a share, which is rounded down in each unit, or a number to spread by size.

    campaign army losses "Horde" 5% --reason "A hard winter"
    """
    changes = units.army_losses(app.campaign, army, soldiers, reason, date)
    lost = labels.soldiers(sum(it.before.soldiers - it.after.soldiers for it in changes))
    view = [
        _("Losses in all: {soldiers}.", soldiers=lost),
        *change_table(app.rules, changes),
        *wiped_out(changes),
    ]
    return Reply(changes_json(changes), view)


def _reinforced(rules: Rules, recruited: Sequence[Recruitment], dry_run: bool) -> Iterator[Block]:
    if not recruited:
        yield _("Every unit is at full strength, counting those who are away; nothing changed.")
        return
    changes = [it.change for it in recruited]
    arrived = labels.soldiers(sum(it.after.soldiers - it.before.soldiers for it in changes))
    yield _("Recruits in all: {soldiers}.", soldiers=arrived)
    yield from change_table(rules, changes)
    yield from payments(*(it.payment for it in recruited))
    if any(it.demoted for it in changes):
        yield (
            _("To keep each unit's missions, add --keep-missions.")
            if dry_run
            else _(
                'To keep each unit\'s missions: "campaign undo", then again with --keep-missions.'
            )
        )
