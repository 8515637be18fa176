"""A roster as it was read from a spreadsheet, its doubts, and what an import did with it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from campaign.base.immutable import immutable
from campaign.members import records as members
from campaign.members.records import EVERY_FIELD, NO_BLANK, Kind, UnitChange, UnitRecord
from campaign.rules.power import Strength, power_of
from campaign.rules.ruleset import Rules

if TYPE_CHECKING:
    from campaign.treasury.purses import Payment


Values = dict[str, Any]
"""By the name of the field, as the campaign stores them."""

FIELDS = {kind: tuple(table) for kind, table in members.FIELDS.items()}
"""What a row holds besides its name and army."""
LONG_TEXTS = tuple(name for name, it in EVERY_FIELD.items() if it.holds == "text")
FLAGS = tuple(name for name, it in EVERY_FIELD.items() if it.holds == "flag")
BLANKS: Values = {name: it.blank for name, it in EVERY_FIELD.items() if it.blank is not NO_BLANK}
"""What a blank cell means. In any other column it says nothing."""
# Where a value comes from, in a table with no column of its own for it.
_STAND_INS = {"ranged": "type", "missions": "quality", "trained": "quality"}

Preference = Literal["sheet", "campaign", "both"]
Verdict = Literal["yes", "no", "recruits", "all"]
"""With "all", the GM accepts the file's later changes too."""
COUNTS = ("soldiers", "missions", "wounds", "fatigue")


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
    places: Mapping[int, tuple[int, int]] | None = None
    """For a table with several units in a row, the row and column of each unit's count."""

    def cell(self, row: int, column: int) -> str:
        """`Troops!C7`, or `list.txt:7`. Rows and columns count from 1."""
        if self.lines is not None:
            return f"{self.name}:{self.lines.get(row, 1)}"
        if self.places is not None:
            row, column = self.places.get(row, (row, column))
        if self.turned:
            row, column = column, row
        return f"{self.name}!{column_letters(column)}{row}"


@immutable()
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


@immutable(kw_only=True)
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


@immutable()
class Remark:
    """What the GM should know of a place in the file. wording.py has every kind."""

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


class ColumnAnswer(NamedTuple):
    """Where a field is, in any table that has the headers `among`. Headers are folded."""

    field: str
    among: tuple[str, ...]
    chosen: tuple[str, ...]
    """None, one, or several that are multiplied or joined. A factor is written `*100`."""


class ColumnChoice(NamedTuple):
    typed: str
    """As --column takes it: `Qty*Size`."""
    samples: tuple[str, ...]
    answer: ColumnAnswer
    hidden: bool = False


@immutable()
class ColumnDoubt:
    cell: str
    field: str
    choices: tuple[ColumnChoice, ...]


@dataclass
class WordDoubt:
    """A word that is no type, or no training. `field` says which it should be."""

    field: str
    word: str
    cells: list[str]
    is_name: bool = False
    """It is the name of a new unit, in a table that has no column of types."""


class HeadingDoubt(NamedTuple):
    """A heading that may name an army, or a part of one as the heading `other` does."""

    cell: str
    text: str
    other: str


class LineDoubt(NamedTuple):
    """A line of a list that may be a unit, and cannot be read as one."""

    cell: str
    text: str


Doubt = ColumnDoubt | WordDoubt | HeadingDoubt | LineDoubt


@dataclass(kw_only=True)
class SheetRoster:
    file: str
    digest: str
    rules: Rules
    types: dict[str, Decimal] = field(default_factory=dict)
    """The values of those that the file brings, as in `Dragon [800]`. `rules` have them."""
    is_of_characters: bool = False
    """It is made of character sheets, and so says nothing of the rest of an army."""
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


class WordAnswer(str):
    """As --word takes it."""


class SkipAnswer(str):
    """As --skip takes it."""


class HeadingAnswer(NamedTuple):
    text: str
    is_army: bool


@immutable(kw_only=True)
class ReadOptions:
    army: str | None = None
    """For rows that name none. It leaves out those of other armies."""
    columns: tuple[str, ...] = ()
    """As typed after --column."""
    answers: tuple[ColumnAnswer, ...] = ()
    """Given at the terminal just now."""
    remembered: tuple[ColumnAnswer, ...] = ()
    """Given to earlier imports, the oldest first."""
    sections: tuple[str, ...] = ()
    """Headings that the GM says name a part of an army."""
    skipped: tuple[str, ...] = ()
    """Lines that the GM says are no units."""
    traits: tuple[str, ...] = ()
    """As typed after --trait."""
    pasted: str | None = None
    """The text to read in place of a file that is named `-`."""
    include_fallen: bool = False


class AskedAbout(NamedTuple):
    """What a question on a whole file is about."""

    name: Literal["conflicts", "quality", "review", "doubts"]
    digest: str


@immutable(kw_only=True)
class Conflict:
    """A value that the sheet and the campaign each have their own way. An army is by its name."""

    cell: str
    army: str
    name: str
    field: str
    has_baseline: bool
    another_copy: bool
    """The campaign's value came from another copy of this export; the sheet's is as exported."""
    diverged: bool
    """The sheet's value is as it was exported, by a copy of the campaign that went another way."""
    baseline: Any
    sheet: Any
    campaign: Any

    @property
    def allows_both(self) -> bool:
        return self.field in LONG_TEXTS or (self.field in COUNTS and self.has_baseline)

    @property
    def both(self) -> Any:
        if self.another_copy:
            return self.campaign
        if self.field in LONG_TEXTS:
            return f"{self.campaign}\n{self.sheet}".strip()
        return max(0, self.campaign + self.sheet - self.baseline)


@immutable(kw_only=True)
class Proposal:
    """One change that a file asks for, which the GM may accept or decline."""

    file: str
    """Its digest, since two players' files may have one name."""
    cell: str
    kind: Kind
    army: str
    name: str
    what: str
    """One of "add", "remove", "revive" and "rename"; or else the field that changes."""
    before: Any = field(default=None, compare=False)
    after: Any = field(default=None, compare=False)
    """Of one that is added, all its values."""
    power: tuple[Decimal, Decimal] | None = field(default=None, compare=False)
    """A unit's, before and after."""
    doubt: Remark | None = field(default=None, compare=False)
    """Why it may be a slip."""

    @property
    def adds_soldiers(self) -> bool:
        return self.what == "soldiers" and self.after > self.before


@immutable(kw_only=True)
class ImportOptions:
    prefer: tuple[Preference, ...] = ()
    """The first that a conflict allows settles it."""
    accept: bool = False
    decline: bool = False
    recruits: bool = False
    pay: bool = False
    remove_missing: bool = False
    revive: bool = False
    again: bool = False
    words: tuple[str, ...] = ()
    """As typed after --word."""
    review: bool = False
    sections: tuple[str, ...] = ()
    """As typed after --section."""
    skipped: tuple[str, ...] = ()
    """As typed after --skip."""
    can_ask: bool = False


@immutable(kw_only=True)
class Subject:
    kind: Kind
    army: str
    name: str


@immutable(kw_only=True)
class Edit(Subject):
    """The fields that changed. An army among them is by its name."""

    before: Values
    after: Values
    revived: bool
    power: tuple[Decimal, Decimal] | None = None
    """A unit's, before and after."""


@dataclass(kw_only=True)
class ImportSummary:
    file: str
    digest: str
    rules: Rules
    repeated: bool = False
    """This very file had been imported before, so nothing was done."""
    new_armies: list[str] = field(default_factory=list)
    new_units: list[UnitRecord] = field(default_factory=list)
    new_heroes: list[Subject] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    unit_changes: list[UnitChange] = field(default_factory=list)
    removed: list[Subject] = field(default_factory=list)
    missing: list[Subject] = field(default_factory=list)
    """In the campaign but not in the file, and left there."""
    conflicts: dict[Conflict, Preference | None] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    proposals: dict[Proposal, Verdict | None] = field(default_factory=dict)
    """The changes that need the GM's word; None while the GM has not said."""
    one_by_one: bool = False
    doubts: list[Remark] = field(default_factory=list)
    """Those remarks on the file's cells that the GM has yet to accept."""
    lacks_quality: bool = False
    """The GM has yet to say how good the new units are."""
    recruited: set[str] = field(default_factory=set)
    """The uids of the units whose added soldiers are raw recruits."""
    payments: list["Payment"] = field(default_factory=list)
    powers: dict[str, tuple[Decimal, Decimal]] = field(default_factory=dict)
    """Before and after, of each standing army whose power changed, by its name."""

    @property
    def added(self) -> int:
        return len(self.new_armies) + len(self.new_units) + len(self.new_heroes)

    @property
    def is_waiting(self) -> bool:
        return bool(self.unsettled or self.lacks_quality or self.unreviewed or self.doubts)

    @property
    def unreviewed(self) -> list[Proposal]:
        return [proposal for proposal, verdict in self.proposals.items() if verdict is None]

    @property
    def unsettled(self) -> list[Conflict]:
        return [conflict for conflict, choice in self.conflicts.items() if choice is None]
