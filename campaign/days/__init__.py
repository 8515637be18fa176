"""The calendar, and letting days pass."""
