"""The campaign file: its tables, and the one door through which they change."""
