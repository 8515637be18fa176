"""What an import is asked to do, and what it did."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from campaign.records.roster import UnitChange, UnitRecord
from campaign.records.sheets import LONG_TEXTS, Kind, Remark, Values
from campaign.rules.ruleset import Rules

if TYPE_CHECKING:
    from campaign.records.treasury import Payment

Preference = Literal["sheet", "campaign", "both"]
Verdict = Literal["yes", "no", "recruits", "all"]
"""With "all", the GM accepts the file's later changes too."""
COUNTS = ("soldiers", "missions", "wounds", "fatigue")


class Topic(NamedTuple):
    """What a question on a whole file is about."""

    name: Literal["conflicts", "quality", "review", "doubts"]
    digest: str


@dataclass(frozen=True, kw_only=True)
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


@dataclass(frozen=True, kw_only=True)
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


@dataclass(frozen=True, kw_only=True)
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
    can_ask: bool = False


@dataclass(frozen=True, kw_only=True)
class Subject:
    kind: Kind
    army: str
    name: str


@dataclass(frozen=True, kw_only=True)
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
