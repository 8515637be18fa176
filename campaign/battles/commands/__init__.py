"""campaign battle, and the conversation at the table."""
