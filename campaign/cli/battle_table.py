"""campaign battle: one answer at a time, at the table."""
