"""From a file's cells to a roster and its doubts. Nothing here reads the campaign."""
