"""Records as blocks for the terminal."""
