"""Alembic revisions, one for each format. A revision's id is its format's number.

A released revision is never edited, and uses nothing of the program, which will change under it.
"""
