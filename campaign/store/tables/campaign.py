"""The campaign itself, and its rules."""

from sqlmodel import Field

from campaign.store.tables.base import Row, defaulting, link, new_uid


class RuleSet(Row, table=True):
    """One version of the rules, as JSON. Never edited: battles point at the one they used."""

    __tablename__ = "rule_set"

    document: str
    for_one_battle: bool = defaulting(0)
    """Such rules were never the campaign's own."""


class CampaignInfo(Row, table=True):
    __tablename__ = "campaign"

    uid: str = Field(default_factory=new_uid)
    name: str
    rule_set_id: int = link("rule_set")
    no_players: bool = defaulting(0)
    """The GM was asked which armies are the players', and said none."""
