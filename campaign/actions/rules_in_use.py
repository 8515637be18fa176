"""The entries of the rules that a campaign cannot do without, and who needs each."""

from collections import defaultdict
from collections.abc import Iterator

from campaign.i18n import _, listed
from campaign.rules.house.checks import Problems
from campaign.rules.house.keys import Key
from campaign.rules.ruleset import Rules
from campaign.store.names import living_armies, members
from campaign.store.tables.roster import Hero, Unit
from campaign.store.transaction import Reading
from campaign.store.war.sieges import open_sieges

_USERS_NAMED = 5


def still_in_use(tx: Reading, rules: Rules) -> Problems:
    """What the campaign uses, and these rules lack."""
    users: dict[Key, list[tuple[str, str]]] = defaultdict(list)
    for key, noun, name in _needs(tx, rules):
        users[key].append((noun, name))
    for key, found in users.items():
        names = [name for _noun, name in found[:_USERS_NAMED]]
        if others := len(found[_USERS_NAMED:]):
            names.append(_("{n} more", n=others))
        reason = _(
            "This is still in use by {names}. Keep it, or first change them with: {command}",
            names=listed(names),
            command=f"campaign {found[0][0]} edit",
        )
        yield key, reason


def _needs(tx: Reading, rules: Rules) -> Iterator[tuple[Key, str, str]]:
    """Each with the noun of the command that changes its user, and that user's name."""

    def named(member: Unit | Hero) -> str:
        return f"{member.name} ({tx.army(member.army_id).name})"

    for unit in members(tx, Unit):
        if unit.type not in rules.types:
            yield ("types", unit.type), "unit", named(unit)
        elif unit.ranged and not rules.types[unit.type].takes_ranged:
            yield ("types", unit.type, "takes_ranged"), "unit", named(unit)
        if unit.ranged and unit.ranged not in rules.ranged:
            yield ("ranged", unit.ranged), "unit", named(unit)
    removed = tx.rules.conditions.keys() - rules.conditions.keys()
    for hero in members(tx, Hero):
        if hero.rank not in rules.ranks:
            yield ("ranks", hero.rank), "hero", named(hero)
        yield from (
            (("conditions", it), "hero", named(hero)) for it in hero.conditions if it in removed
        )
    for army in living_armies(tx):
        yield from (
            (("conditions", it), "army", army.name) for it in army.conditions if it in removed
        )
    for siege in open_sieges(tx):
        if siege.walls in tx.rules.walls and siege.walls not in rules.walls:
            yield ("conditions", str(siege.walls)), "siege", siege.place
