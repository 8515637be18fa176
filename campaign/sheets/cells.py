"""A spreadsheet as bare cells, whatever its format, and the limits on its size."""

from dataclasses import dataclass, field
from datetime import date, time, timedelta
from enum import Enum
from typing import NamedTuple

from campaign.errors import Refusal
from campaign.i18n import _

MAX_ROWS = 50_000
MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 2**20
# Titles, headers, totals and rule tables come on top of a roster's own rows.
_OTHER_ROWS = 2_000


class Fault(Enum):
    """A cell that shows something to a person, but holds no value."""

    ERROR = "error"
    UNCOMPUTED = "uncomputed"


Value = str | int | float | bool | date | time | timedelta | Fault
Cells = dict[int, Value]
"""The cells of a row that are not empty, by column, counting from 1."""


class Merge(NamedTuple):
    """A cell that is merged downwards."""

    column: int
    first_row: int
    last_row: int


@dataclass
class Sheet:
    name: str
    rows: dict[int, Cells] = field(default_factory=dict)
    """Those that are not empty, by number, counting from 1."""
    merges: list[Merge] = field(default_factory=list)
    hidden: bool = False
    widths: dict[int, int] | None = None
    """For delimited text, how many fields each line has."""


class Damaged(Exception):
    """The file is of a known format, but breaks it."""


class PasswordProtected(Exception):
    pass


def check_rows(rows_with_data: int) -> None:
    if rows_with_data > MAX_ROWS + _OTHER_ROWS:
        raise too_many_rows()


def too_many_rows() -> Refusal:
    return Refusal(
        _(
            "The file has more than {limit} rows with data. Split it into smaller files, and "
            "import them one by one.",
            limit=MAX_ROWS,
        )
    )


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            _(
                "The file holds more than {limit} MB, unpacked. Copy the roster alone into a new "
                "file, without pictures, and import that.",
                limit=MAX_MEGABYTES,
            )
        )
