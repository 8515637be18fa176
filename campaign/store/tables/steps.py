"""The log: the steps of undo."""

from sqlmodel import Field, SQLModel

from campaign.store.tables.base import Row, link


class Step(Row, table=True):
    """`id` is the step's number in the log."""

    at: str
    """ISO 8601, in UTC."""
    action: str
    details: str
    """JSON: the ids, names and numbers from which the log's sentence is made."""
    undone: bool = Field(default=False, index=True)
    patch: bytes | None = None
    """The row changes that undo the step, or redo it if it is undone. Undo stops at a None."""


class StepSubject(SQLModel, table=True):
    """An army or hero that a step touched. Its units are listed only once it has been undone."""

    __tablename__ = "step_subject"
    __table_args__ = ({"sqlite_with_rowid": False},)

    step_id: int = link("step", primary_key=True)
    uid: str = Field(primary_key=True)
