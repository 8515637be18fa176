"""A spreadsheet as bare cells, whatever its format, and the limits on its size."""

from dataclasses import dataclass, field
from datetime import date, time, timedelta
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.sheets.records import Origin

MAX_ROWS = 50_000
MAX_COLUMNS = 1_000
MAX_CELLS = 2_000_000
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
Place = tuple[int, int]
"""A row and a column."""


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
    is_text: bool = False
    """It is a whole text file, so `name` is only the file's name."""
    titles_are_armies: bool = False
    asides: dict[int, str] = field(default_factory=dict)
    """Lines of prose around a list or a table, by row."""
    lines: dict[int, int] | None = None
    places: dict[int, Place] | None = None
    unread: dict[int, str] = field(default_factory=dict)
    """The headers of the columns that a rearranged table left out, by the row that stands in."""
    unclear: dict[int, str] = field(default_factory=dict)
    """Lines of a list that may be a unit, and cannot be read as one, by row."""
    is_hero: bool = False
    """It was made from a character sheet."""
    turned: bool = False
    struck: set[Place] = field(default_factory=set)
    indents: dict[Place, int] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    @cached_property
    def origin(self) -> Origin:
        return Origin(self.name, self.turned, self.lines, self.places)

    def transposed(self) -> "Sheet":
        """For a roster that has a column for each unit."""
        rows: dict[int, Cells] = {}
        for number, cells in sorted(self.rows.items()):
            for column, value in cells.items():
                rows.setdefault(column, {})[number] = value
        first = rows[min(rows)]
        if (corner := min(self.rows)) not in first:  # The names along the top need no header.
            rows[min(rows)] = {corner: "Unit"} | first
        return Sheet(
            self.name,
            rows,
            is_text=self.is_text,
            titles_are_armies=self.titles_are_armies,
            turned=True,
            struck={(column, row) for row, column in self.struck},
            hidden_rows=self.hidden_columns,
            hidden_columns=self.hidden_rows,
        )


def shown(value: Value) -> str:
    if isinstance(value, Fault):
        return "#"
    return f"{value:.15g}" if isinstance(value, float) else " ".join(str(value).split())


def as_percent(value: Value) -> Value:
    """A cell that shows 100% holds the number 1, which must not pass for a count."""
    return f"{value * 100:.12g}%" if isinstance(value, int | float) else value


class Damaged(Exception):
    """The file is of a known format, but breaks it."""


class OtherFormat(Exception):
    """The file is no spreadsheet. Its argument says what it is."""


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


def check_columns(cells_in_a_row: int) -> None:
    if cells_in_a_row > MAX_COLUMNS:
        raise Refusal(
            _(
                "The file has a row with more than {limit} columns. Copy the roster alone into a "
                "new file, with a row for each unit, and import that.",
                limit=MAX_COLUMNS,
            )
        )


def check_cells(cells_with_data: int) -> None:
    if cells_with_data > MAX_CELLS:
        raise Refusal(
            _(
                "The file has more than {limit} cells with data. Copy the roster alone into a new "
                "file, and import that.",
                limit=MAX_CELLS,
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
