"""Every table of a campaign file. Importing this package completes SQLModel's metadata."""

from campaign.store.tables import battles, campaign, history, imports, roster, service, story, war

__all__ = ["battles", "campaign", "history", "imports", "roster", "service", "story", "war"]
