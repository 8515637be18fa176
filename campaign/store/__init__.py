"""The campaign file: its tables, transactions, undo's journal, backups and upgrades."""
