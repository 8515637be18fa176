"""campaign hero"""

from collections.abc import Iterator
from itertools import chain

from campaign.base.i18n import N_, _
from campaign.members.queries import get_roster
from campaign.members.records import HeroChange, Roster
from campaign.members.show import hero_json, hero_sheet, hero_table, no_armies, secrets
from campaign.roster import heroes
from campaign.roster.commands.options import (
    army_and_new_name,
    field_options,
    gender,
    named_member,
    standing_conditions,
)
from campaign.roster.history import get_hero_service
from campaign.roster.show import healed, hero_differences, hero_service, hero_service_json
from campaign.rules.ruleset import Rules
from campaign.terminal.command import Invocation, Reply, argument, command, option, options
from campaign.terminal.options import destination, gm, listed_army, rename
from campaign.terminal.output import Block, heading, hint

_hero_options = options(
    field_options("hero"),
    standing_conditions(
        N_('A condition for the side that the hero commands: "Command=morale+1". None clears.')
    ),
    gender,
)


@command("hero add", changes=True)
@army_and_new_name
@_hero_options
def add(app: Invocation, army: str, name: str, **fields: object) -> Reply:
    """Add a hero or a commander.

    campaign hero add "Avelar" "Bruno" --rank veteran --fighting d10 --player
    """
    change = heroes.add_hero(app.campaign, army, name, fields)
    return Reply(hero_json(change.after), _changed(app.rules, change))


@command("hero list")
@listed_army
@gm
def list_(app: Invocation, army: str | None, gm: bool) -> Reply:
    """List the heroes of an army or a faction, or all.

    campaign hero list "Avelar"
    """
    roster = get_roster(app.campaign, army)
    return Reply([hero_json(hero, gm) for hero in roster.heroes], _tables(roster, gm))


@command("hero show")
@named_member()
@gm
def show(app: Invocation, army: str | None, name: str, gm: bool) -> Reply:
    """Show a hero and their service record.

    campaign hero show "Avelar" "Inês"
    """
    record = get_hero_service(app.campaign, army, name)
    view = chain(hero_sheet(app.rules, record.hero, gm), hero_service(record))
    return Reply(hero_json(record.hero, gm) | hero_service_json(record), view)


@command("hero edit", changes=True)
@named_member()
@rename
@_hero_options
def edit(
    app: Invocation, army: str | None, name: str, new_name: str | None, **fields: object
) -> Reply:
    """Change a hero: an advance, a new name, taking command.

    A number with a sign is a change: --wounds +1

    campaign hero edit "Avelar" "Inês" --rank heroic --battle d10
    """
    change = heroes.edit_hero(app.campaign, army, name, new_name, fields)
    return Reply(hero_json(change.after), _changed(app.rules, change, fields["gender"] is not None))


@command("hero heal", changes=True)
@argument("army")
@argument("name", required=False)
@option("--wounds", metavar="N", help=N_("How many wounds heal; else all."))
@option("--fatigue", metavar="N", help=N_("How many levels of Fatigue go; else all."))
def heal(app: Invocation, army: str, name: str | None, **how_many: str | None) -> Reply:
    """Heal the wounds and Fatigue of a hero, or of all in an army or a faction.

    campaign hero heal "Avelar"
    campaign hero heal "Horde" "Gorak" --wounds 1
    """
    changes = heroes.heal_heroes(app.campaign, army, name, **how_many)
    view = [*map(healed, changes)] or [_("There are no wounds to heal; nothing changed.")]
    return Reply([hero_json(change.after) for change in changes], view)


@command("hero move", changes=True)
@named_member()
@destination
@option("--commander", is_flag=True, help=N_("Leads the army, in place of whoever did."))
def move(
    app: Invocation, army: str | None, name: str, to: str, new_name: str | None, commander: bool
) -> Reply:
    """Move a hero to another army.

    A commander leaves the old command behind.

    campaign hero move "Horde" "Gorak" --to "Avelar"
    """
    change = heroes.move_hero(app.campaign, army, name, to, new_name, commander)
    return Reply(hero_json(change.after), _changed(app.rules, change))


@command("hero remove", changes=True)
@named_member()
def remove(app: Invocation, army: str | None, name: str) -> Reply:
    """Remove a hero.

    Old battles keep their deeds.

    campaign hero remove "Horde" "Gorak"
    """
    hero = heroes.remove_hero(app.campaign, army, name)
    removed = _("Hero removed from {army}: {hero}.", army=hero.army, hero=hero.name)
    vacancy = [_leaderless(hero.army)] if hero.commander else []
    return Reply(hero_json(hero), [removed, *vacancy, _("If that was a mistake: campaign undo")])


def _changed(rules: Rules, change: HeroChange, wording: bool = False) -> Iterator[Block]:
    if change.before:
        yield from hero_differences(rules, change.before, change.after, wording)
    else:
        yield _("New {hero:hero/hero} in {army}:", hero=change.after.name, army=change.after.army)
        yield from hero_sheet(rules, change.after)
    if change.relieved:
        yield _(
            "{hero} takes command from {former}.", hero=change.after.name, former=change.relieved
        )
    before, after = change.before, change.after
    if before and before.commander and (not after.commander or after.army != before.army):
        yield _leaderless(before.army)


def _leaderless(army: str) -> str:
    return _(
        "{army} {army:has|have} no commander now. Name one: campaign hero edit --commander",
        army=army,
    )


def _tables(roster: Roster, gm: bool) -> Iterator[Block]:
    if not roster.armies:
        yield from no_armies()
    elif not roster.heroes:
        yield from hint(
            _("There are no heroes yet. Add one:"),
            _(
                'campaign hero add "{army}" "Inês" --commander --battle d8',
                army=roster.armies[0].name,
            ),
        )
    for place, army in enumerate(army for army in roster.armies if army.heroes):
        if place:
            yield ""
        yield heading(army.name)
        yield hero_table(roster.rules, army.heroes)
        yield from secrets(army.heroes if gm else ())
