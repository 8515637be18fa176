"""The campaign itself, its rules, and the steps of undo."""

from sqlmodel import Field, SQLModel

from campaign.store.tables.base import Row, defaulting, new_uid


class RuleSet(Row, table=True):
    """One version of the rules, as JSON. Never edited: battles point at the one they used."""

    __tablename__ = "rule_set"

    document: str
    for_one_battle: bool = defaulting(0)
    """Such rules were never the campaign's own."""


class CampaignInfo(Row, table=True):
    __tablename__ = "campaign"

    uid: str = Field(default_factory=new_uid)
    name: str
    rule_set_id: int = Field(foreign_key="rule_set.id")
    no_players: bool = defaulting(0)
    """The GM was asked which armies are the players', and said none."""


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

    step_id: int = Field(foreign_key="step.id", primary_key=True)
    uid: str = Field(primary_key=True)
