"""What all tables share."""

import secrets

from sqlmodel import Field, SQLModel


class Row(SQLModel):
    """Undo finds a row by its integer `id`, so every table has one."""

    id: int = Field(default=None, primary_key=True)


def new_uid() -> str:
    """Row ids are reused after an undo; a uid never is. The letter keeps it text in a sheet."""
    return "u" + secrets.token_hex(8)
