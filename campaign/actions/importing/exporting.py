"""What an export may hold: one army, a faction or all, as their readers may know them."""

from campaign.actions.handouts.roster import RosterView, roster_view
from campaign.store import names
from campaign.store.file import Campaign
from campaign.store.names import living_armies
from campaign.store.transaction import reading


def view_to_export(campaign: Campaign, name: str | None, gm: bool) -> RosterView:
    """`name` is an army's or a faction's."""
    with reading(campaign) as tx:
        armies = living_armies(tx) if name is None else names.find_armies(tx, name)[1]
        return roster_view(tx, armies, gm)
