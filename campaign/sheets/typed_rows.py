"""What a sheet holds once its layout is understood, its values still as they were typed."""

from dataclasses import dataclass, field

from campaign.records.doubts import Doubt
from campaign.records.sheets import Origin, Remark, Stamp
from campaign.sheets.cells import Value, shown
from campaign.sheets.headers import SheetTable
from campaign.text import excerpt


@dataclass(eq=False, slots=True)
class TypedRow:
    """A row that holds an army, a unit or a hero, its cells by field."""

    sheet: Origin
    number: int
    table: SheetTable
    cells: dict[str, Value]
    army: Value | None
    stamp: Stamp | None
    fallen: str | None = None
    """The words that say that it is no more; empty if it is struck through."""
    hidden: bool = False

    @property
    def label(self) -> tuple[str, str]:
        """The address and the text of the cell that names it."""
        field = next((it for it in ("name", "type", "army") if it in self.cells), "")
        where = self.sheet.cell(self.number, self.table.columns.get(field, 1))
        return where, excerpt(shown(self.cells.get(field, "")))


@dataclass
class Layout:
    entries: list[TypedRow] = field(default_factory=list)
    stamps: list[Stamp] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    has_table: bool = False

    def absorb(self, other: "Layout") -> None:
        self.entries += other.entries
        self.stamps += other.stamps
        self.remarks += other.remarks
        self.problems += other.problems
        self.doubts += other.doubts
        self.has_table |= other.has_table
