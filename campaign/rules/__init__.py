"""The game itself: pure functions and frozen records, with no files and no database."""
