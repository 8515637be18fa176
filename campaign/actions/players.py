"""Asking, and saying, which armies are the players'."""

from collections.abc import Sequence

from campaign.actions.armies import edit_army, edit_faction
from campaign.actions.roster import is_faction
from campaign.store import names
from campaign.store.file import Campaign
from campaign.store.players import players_armies
from campaign.store.transaction import changing, reading


def players_names(campaign: Campaign) -> list[str]:
    with reading(campaign) as tx:
        return [army.name for army in players_armies(tx)]


def armies_to_ask_about(campaign: Campaign) -> list[str]:
    """All of them, until one is the players' or the GM has said that none is."""
    with reading(campaign) as tx:
        if tx.info.no_players or players_armies(tx):
            return []
        return [army.name for army in names.living_armies(tx)]


def name_players(campaign: Campaign, chosen: Sequence[str]) -> None:
    """Marks these armies and factions. To choose none is an answer too."""
    with changing(campaign, "players.name") as tx:
        tx.info.no_players = not chosen
        for name in chosen:
            edit = edit_faction if is_faction(campaign, name) else edit_army
            edit(campaign, name, None, {"player": True})
