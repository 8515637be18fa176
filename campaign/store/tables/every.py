"""Every table. Importing them all is slow, so only what needs the whole schema imports this."""

from sqlmodel import SQLModel

from campaign.store.tables import battles, campaign, imports, roster, service, story, treasury, war

__all__ = [
    "METADATA",
    "battles",
    "campaign",
    "imports",
    "roster",
    "service",
    "story",
    "treasury",
    "war",
]

METADATA = SQLModel.metadata
