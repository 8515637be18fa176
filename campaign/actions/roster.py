"""Looking at the armies. It is apart from what changes them, so that a listing starts quickly."""

from dataclasses import replace

from campaign.records.roster import ArmySummary, Roster
from campaign.store import names, roster
from campaign.store.file import Campaign
from campaign.store.transaction import reading


def list_armies(campaign: Campaign) -> list[ArmySummary]:
    with reading(campaign) as tx:
        return roster.army_summaries(tx)


def get_roster(campaign: Campaign, name: str | None = None) -> Roster:
    """One army, those of a faction, or all of them."""
    with reading(campaign) as tx:
        if name is None:
            return roster.roster(tx, names.living_armies(tx))
        title, armies = names.find_armies(tx, name)
        return replace(
            roster.roster(tx, armies), faction=None if names.is_one_army(title, armies) else title
        )


def is_faction(campaign: Campaign, name: str) -> bool:
    with reading(campaign) as tx:
        return not names.is_one_army(*names.find_armies(tx, name))
