"""What a sheet holds once its layout is understood, its values still as they were typed."""

from dataclasses import dataclass, field

from campaign.records.sheets import Remark, Stamp
from campaign.sheets.cells import Value
from campaign.sheets.headers import Table


@dataclass(eq=False, slots=True)
class Entry:
    """A row that holds an army, a unit or a hero, its cells by field."""

    sheet: str
    number: int
    table: Table
    cells: dict[str, Value]
    army: Value | None
    stamp: Stamp | None


@dataclass
class Layout:
    entries: list[Entry] = field(default_factory=list)
    stamps: list[Stamp] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    has_table: bool = False

    def absorb(self, other: "Layout") -> None:
        self.entries += other.entries
        self.stamps += other.stamps
        self.remarks += other.remarks
        self.problems += other.problems
        self.has_table |= other.has_table
