"""What all tables share."""

import secrets
from typing import Any

from pydantic import ConfigDict
from sqlalchemy import JSON, ForeignKey
from sqlmodel import Field, SQLModel


class Row(SQLModel):
    """Undo finds a row by its integer `id`, so every table has one."""

    # A table is never validated, and building its validator is a third of the time to import it.
    model_config = ConfigDict(defer_build=True)  # type: ignore[assignment]

    id: int = Field(default=None, primary_key=True)


def new_uid() -> str:
    """Row ids are reused after an undo; a uid never is. The letter keeps it text in a sheet."""
    return "u" + secrets.token_hex(8)


def link(table: str, **options: Any) -> Any:
    """A foreign key. With `use_alter`, a row can be saved while the other table is not imported."""
    return Field(sa_column_args=[ForeignKey(f"{table}.id", use_alter=True)], **options)


def defaulting(value: str | int) -> Any:
    """A column whose default the database knows too, for old rows and for bulk inserts."""
    return Field(default=value, sa_column_kwargs={"server_default": str(value)})


def text_list() -> Any:
    """A list kept as JSON. Assign a new list to change it: an edit in place is not saved."""
    return Field(default_factory=list, sa_type=JSON, sa_column_kwargs={"server_default": "[]"})
