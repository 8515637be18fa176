"""Every table. Importing them all is slow, so only what needs the whole schema imports this."""

from functools import cache

from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex, CreateTable, ExecutableDDLElement
from sqlmodel import SQLModel

from campaign.store.tables import battles, campaign, imports, roster, service, story, treasury, war

__all__ = [
    "METADATA",
    "battles",
    "campaign",
    "imports",
    "roster",
    "schema",
    "service",
    "story",
    "treasury",
    "war",
]

METADATA = SQLModel.metadata


@cache
def schema() -> list[str]:
    """The statements that make an empty campaign."""
    tables = METADATA.sorted_tables
    indexes = (index for table in tables for index in table.indexes)
    statements: list[ExecutableDDLElement] = [*map(CreateTable, tables), *map(CreateIndex, indexes)]
    return [str(it.compile(dialect=sqlite.dialect())) for it in statements]
