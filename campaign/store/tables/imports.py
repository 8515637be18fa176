"""What imports have read, so that the next one applies only what a person has changed since."""

from sqlalchemy import Index

from campaign.store.tables.base import Row


class ImportBaseline(Row, table=True):
    __tablename__ = "import_baseline"
    __table_args__ = (Index("baseline_row", "source", "row_key", unique=True),)

    source: str
    """The export's id; empty for a sheet kept by hand; "files" for the digest of a whole file."""
    row_key: str
    """The uid that the row was exported with, or else its kind, army and name."""
    subject_uid: str
    cells: str
    """JSON: each field as it was read."""


class ColumnAnswerRow(Row, table=True):
    """Which column the GM said that a field is in. It holds wherever the same headers meet."""

    __tablename__ = "column_answer"

    field: str
    among: str
    """JSON: the headers that the choice was made among."""
    chosen: str
    """JSON: the headers to read, which multiply if there are several."""
