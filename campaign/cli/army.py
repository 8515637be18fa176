"""campaign army"""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from campaign.actions import armies
from campaign.actions.roster import get_roster, is_faction, list_armies
from campaign.cli import roster_options
from campaign.cli import shared_options as shared
from campaign.cli.command import Invocation, Reply, argument, command, option, options
from campaign.cli.json.roster import army_json, army_summary_json, faction_json, heraldry_json
from campaign.cli.terminal import Block
from campaign.cli.views import changes
from campaign.cli.views import roster as views
from campaign.i18n import N_, _, language
from campaign.records.roster import ArmyRecord, IncomeChange
from campaign.rules.ruleset import Rules

_army_options = options(
    roster_options.field_options("army"),
    option(
        "--player/--no-player",
        default=None,
        help=N_("Whether it is the players', so that handouts show it. Else its heroes decide."),
    ),
    roster_options.standing_conditions(
        N_("A condition in all of its battles, such as fearless. May be repeated; none clears.")
    ),
    option(
        "--income",
        metavar="AMOUNT",
        help=N_("What comes into its purse on each pay day. With a sign, it is a change."),
    ),
    roster_options.heraldry,
    roster_options.article,
)


@command(
    "army add",
    help=N_("Add an army."),
    example=N_(
        'campaign army add "Highlands" --faction "Free Realms"\n'
        'campaign army add "Raiders" --troops "600 light cavalry veteran, 900 light infantry"'
    ),
    changes=True,
)
@argument("name")
@option(
    "--troops",
    multiple=True,
    metavar="TEXT",
    help=N_("Its units, in one line. They are of average quality unless you say."),
)
@_army_options
def add(app: Invocation, name: str, troops: tuple[str, ...], **typed: Any) -> Reply:
    army = armies.add_army(app.campaign, name, typed, troops)
    return Reply(
        army_json(army), chain(_new_army(app.rules, army), _income(app.rules, typed), _whose(typed))
    )


@command("army list", help=N_("List the armies."), example=N_("campaign army list"))
def list_(app: Invocation) -> Reply:
    found = list_armies(app.campaign)
    view = chain(views.army_table(found), views.players_among(found))
    return Reply([army_summary_json(army) for army in found], view)


@command(
    "army show",
    help=N_("Show an army or a faction, with the sum behind each unit's power."),
    example=N_('campaign army show "Avelar"'),
)
@argument("army")
@shared.gm
def show(app: Invocation, army: str, gm: bool) -> Reply:
    roster = get_roster(app.campaign, army)
    if roster.faction:
        return Reply(faction_json(roster, gm), views.faction_sheet(roster, gm))
    (found,) = roster.armies
    return Reply(army_json(found, gm), views.army_sheet(roster.rules, found, gm))


@command(
    "army edit",
    help=N_(
        "Change an army's name, faction, colour or notes.\n\n"
        "Given a faction, it changes the faction's own name, article, colour or arms."
    ),
    example=N_('campaign army edit "Avelar" --faction "Northern League" --colour green'),
    changes=True,
)
@argument("army")
@shared.rename
@_army_options
@shared.each_or_split
@roster_options.accept
def edit(
    app: Invocation, army: str, new_name: str | None, each: bool | None, accept: bool, **typed: Any
) -> Reply:
    if is_faction(app.campaign, army):
        was, faction, incomes = armies.edit_faction(app.campaign, army, new_name, typed, each)
        document = {"faction": faction.name, **heraldry_json(faction)}
        more = _also_set(app.rules, faction.name, typed, incomes)
        return Reply(document, changes.faction_differences(was, faction, more))
    before, after, incomes = armies.edit_army(app.campaign, army, new_name, typed, accept)
    more = _also_set(app.rules, after.name, typed, incomes)
    return Reply(army_json(after), changes.army_differences(app.rules, before, after, more))


@command(
    "army copy",
    help=N_(
        "Add an army like another.\n\n"
        "It has like units and leaders, with no past. Players' heroes and secrets are not copied."
    ),
    example=N_('campaign army copy "Horde" "Second Horde"'),
    changes=True,
)
@argument("army")
@argument("new_name", metavar="NAME")
def copy(app: Invocation, army: str, new_name: str) -> Reply:
    new = armies.copy_army(app.campaign, army, new_name)
    return Reply(army_json(new), _new_army(app.rules, new))


@command(
    "army merge",
    help=N_(
        "Make one army of two: OTHER joins ARMY.\n\n"
        "Its units, heroes, purse, prisoners and story go with it."
    ),
    example=N_('campaign army merge "Avelar" "Horde"'),
    changes=True,
)
@argument("army")
@argument("other")
@roster_options.accept
def merge(app: Invocation, army: str, other: str, accept: bool) -> Reply:
    whole, joined = armies.merge_armies(app.campaign, army, other, accept)
    sentence = _(
        "{other} {other:becomes|become} part of {army}.", other=joined.name, army=whole.name
    )
    view = [sentence, *views.army_members(app.rules, whole)]
    return Reply(army_json(whole) | {"merged": army_json(joined)}, view)


@command(
    "army remove",
    help=N_("Remove an army, with its units and heroes.\n\nIts old battles stay on record."),
    example=N_('campaign army remove "Horde" --accept'),
    changes=True,
)
@argument("army")
@roster_options.accept
def remove(app: Invocation, army: str, accept: bool) -> Reply:
    gone = armies.remove_army(app.campaign, army, accept)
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


def _new_army(rules: Rules, army: ArmyRecord) -> Iterator[Block]:
    yield _("New army: {army}.", army=army.name)
    if language() == "pt-BR":  # In English a wrong guess is rare, and costs little.
        yield (
            changes.in_sentences(army.name)
            + " "
            + _("If that is wrong: campaign army edit --article")
        )
    yield from views.army_members(rules, army) if army.units else views.no_units(army.name)


def _also_set(
    rules: Rules, name: str, typed: dict[str, Any], incomes: list[IncomeChange]
) -> list[str]:
    """What an edit has set that is not on the army's own record."""
    article = [changes.in_sentences(name)] * (typed["article"] is not None)
    return article + [_income_change(rules, it) for it in incomes] + _whose(typed)


def _income_change(rules: Rules, change: IncomeChange) -> str:
    from campaign.wording.war import money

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
    from campaign.wording.war import money

    return [
        _("Income on each pay day: {amount}.", amount=money(rules, read_amount(typed["income"])))
    ]
