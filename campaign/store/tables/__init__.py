"""The tables of a campaign file, by subject."""
