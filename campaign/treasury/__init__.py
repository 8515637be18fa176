"""Purses, their ledgers and their pay days."""
