"""Alembic revisions, one for each format. A revision's id is its format's number.

`upgrade()` changes the tables. If the new format keeps values that must be worked out, `fill(step)`
writes them. It is called for each step of the old log, so that undo never brings back a row without
them; see `old_log`.

A released revision never changes what it gives. It uses no model and no rule of the program, which
will change under it, and keeps its own copy of what it needs.
"""
