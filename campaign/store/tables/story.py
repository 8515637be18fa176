"""Notes and chapters."""
