"""Every table. Importing them all is slow, so only what needs the whole schema imports this."""

from functools import cache

from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex, CreateTable, ExecutableDDLElement
from sqlmodel import SQLModel

from campaign.store.tables import (
    battles,
    calendar,
    campaign,
    imports,
    missions,
    roster,
    service,
    sieges,
    steps,
    story,
    treasury,
    war,
)

__all__ = [
    "METADATA",
    "battles",
    "calendar",
    "campaign",
    "imports",
    "missions",
    "roster",
    "schema",
    "service",
    "sieges",
    "steps",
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
