"""Merging a spreadsheet into the campaign: whose each row is, what it changes, and saving that."""
