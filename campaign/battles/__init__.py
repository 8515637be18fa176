"""Setting up a battle, fighting it by itself or at the table, and telling it."""
