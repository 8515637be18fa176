"""What an export may hold: one army, a faction or all, as their readers may know them."""

from collections.abc import Container
from dataclasses import replace

from campaign.actions.handouts.roster import RosterView, roster_view
from campaign.records.roster import Roster
from campaign.rules.house.bundled import default_rules
from campaign.rules.ruleset import Rules
from campaign.store import names
from campaign.store.file import Campaign
from campaign.store.names import living_armies
from campaign.store.transaction import reading


def view_to_export(
    campaign: Campaign, name: str | None, gm: bool, blank: bool = False
) -> RosterView:
    """`name` is an army's or a faction's. A `blank` has no units, heroes or purses."""
    with reading(campaign) as tx:
        if name is None:
            armies = [] if blank else living_armies(tx)
        else:
            armies = names.find_armies(tx, name)[1]
        roster, purses = roster_view(tx, armies, gm)
    if not gm and (name is not None or blank):
        roster = replace(roster, rules=_rules_known_to(roster))
    if blank:
        emptied = tuple(replace(it, units=(), heroes=()) for it in roster.armies)
        roster, purses = replace(roster, armies=emptied), {}
    return RosterView(roster, purses)


def _rules_known_to(roster: Roster) -> Rules:
    """Without the GM's own terms that these armies lack, since those may tell of the enemy."""
    rules, usual, units = roster.rules, default_rules(), roster.units
    # Every unit climbs the same ladder, so only its top can be left out.
    ladder = rules.rising_qualities
    in_sight = {*usual.qualities, *ladder[:2], *(it.next_quality or it.quality for it in units)}
    top = max(place for place, key in enumerate(ladder) if key in in_sight)
    known: dict[str, Container[str | None]] = {
        "types": {*usual.types, *(it.type for it in units)},
        "ranged": {*usual.ranged, *(it.ranged for it in units)},
        "ranks": {*usual.ranks, *(it.rank for it in roster.heroes)},
        "qualities": set(ladder[: top + 1]),
    }
    return rules.model_copy(
        update={
            table: {key: term for key, term in getattr(rules, table).items() if key in keys}
            for table, keys in known.items()
        }
    )
