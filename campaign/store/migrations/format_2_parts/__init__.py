"""What the revision to format 2 fills in. alembic would take a module beside it for a revision."""
