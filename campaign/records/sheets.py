"""A roster as it was read from a spreadsheet, before the campaign has a say."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from campaign.records import fields
from campaign.records.doubts import ColumnAnswer, Doubt
from campaign.rules.power import Strength, power_of
from campaign.rules.ruleset import Rules

Kind = Literal["army", "unit", "hero"]
Values = dict[str, Any]
"""By the name of the field, as the campaign stores them."""

_FITS_A_CELL = ("term", "choice", "count", "flag", "trait", "line", "text")
FIELDS: dict[Kind, tuple[str, ...]] = {
    kind: tuple(name for name, it in table.items() if it.holds in _FITS_A_CELL)
    for kind, table in fields.FIELDS.items()
}
"""What a row holds besides its name and army."""
LONG_TEXTS = tuple(name for name, it in fields.EVERY_FIELD.items() if it.holds == "text")
FLAGS = tuple(name for name, it in fields.EVERY_FIELD.items() if it.holds == "flag")
BLANKS: Values = {
    name: it.blank
    for name, it in fields.EVERY_FIELD.items()
    if it.holds in _FITS_A_CELL and it.blank is not fields.NO_BLANK
}
"""What a blank cell means. In any other column it says nothing."""
# Where a value comes from, in a table with no column of its own for it.
_STAND_INS = {"ranged": "type", "missions": "quality", "trained": "quality"}


def strength_of(values: Values) -> Strength:
    return Strength(
        type=values["type"],
        ranged=values.get("ranged"),
        soldiers=values["soldiers"],
        missions=values.get("missions", 0),
        trained=values.get("trained", True),
    )


def power_in(rules: Rules, values: Values) -> Decimal:
    """Of a unit's values; nothing where they lack a count, or a type that the rules have."""
    try:
        return power_of(rules, strength_of(values))
    except KeyError:
        return Decimal(0)


def brief(field_name: str, value: Any) -> Any:
    """A value as a baseline keeps it: of a long text, only enough to tell whether it changed."""
    if field_name not in LONG_TEXTS or len(value) <= 60:
        return value
    return f"{value[:50]}… #{hashlib.sha256(value.encode()).hexdigest()[:12]}"


def column_letters(column: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters


@dataclass(frozen=True, eq=False)
class Origin:
    """A sheet's name, and how the rows that were read lie in the file."""

    name: str
    turned: bool = False
    """Each row was a column."""
    lines: Mapping[int, int] | None = None
    """For a list in plain text, the line that each row came from."""

    def cell(self, row: int, column: int) -> str:
        """`Troops!C7`, or `list.txt:7`. Rows and columns count from 1."""
        if self.lines is not None:
            return f"{self.name}:{self.lines.get(row, 1)}"
        if self.turned:
            row, column = column, row
        return f"{self.name}!{column_letters(column)}{row}"


@dataclass(frozen=True)
class Export:
    """One writing of the roster. `only_armies` are uids, where it held one army or faction."""

    id: str
    campaign: str
    only_armies: tuple[str, ...] = ()


class Extent(NamedTuple):
    """The units, or the heroes, that an army had when it was exported."""

    rows: int
    newest: str
    """A uid."""


@dataclass(frozen=True, kw_only=True)
class Stamp:
    """What an exported row carries in its ID cell: whose it is, and its values as exported."""

    kind: Kind
    uid: str
    export: Export
    army_uid: str
    army: str
    name: str
    values: Values
    extent: Extent | None = None
    """For a file that has no list of all that was exported, as a CSV has none."""


@dataclass(eq=False, slots=True, kw_only=True)
class SheetRow:
    """`values` lacks whatever the sheet is silent on. An army's `army` is its own name."""

    kind: Kind
    sheet: Origin
    number: int
    columns: Mapping[str, int]
    army: str
    name: str
    values: Values
    stamp: Stamp | None = None
    missions_implied: bool = False
    """The count is only the lowest for the quality typed."""
    faulty: bool = False
    """One of its cells is among the roster's problems or doubts."""

    def cell(self, field_name: str = "name") -> str:
        column = self.columns.get(field_name) or self.columns.get(_STAND_INS.get(field_name, ""))
        column = column or self.columns["name"]
        return self.sheet.cell(self.number, column)


@dataclass(frozen=True)
class Remark:
    """What the GM should know of a place in the file. wording/importing.py has every kind."""

    kind: str
    where: str
    details: Mapping[str, Any] = field(default_factory=dict)


class Fallen(NamedTuple):
    """A row that says that its unit or hero is no more. `army` is empty if the sheet names none."""

    kind: Kind
    army: str
    name: str
    stamp: Stamp | None
    remark: Remark


@dataclass(kw_only=True)
class SheetRoster:
    file: str
    digest: str
    rules: Rules
    rows: list[SheetRow] = field(default_factory=list)
    fallen: list[Fallen] = field(default_factory=list)
    stamps: list[Stamp] = field(default_factory=list)
    """All that the file holds, also on rows that were emptied."""
    export: Export | None = None
    exported_uids: frozenset[str] | None = None
    """Everything that the export held, if the file still says."""
    untouched: bool = False
    """No program has saved it since the export."""
    remarks: list[Remark] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    answers: list[ColumnAnswer] = field(default_factory=list)
    """Those that the GM has just given, for the campaign to remember."""
    unmatched: list[str] = field(default_factory=list)
    """What was typed after --column, and fits no table of this file."""
