"""What a spreadsheet would change: only the cells that a person changed.

Each cell has three values: in the sheet, in the campaign, and in its baseline, which is what the
cell held when it was last exported or imported. If only the sheet differs from the baseline, that
is an edit. If the sheet and the campaign both differ, that is a conflict.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from campaign.base.counts import MAX_MISSIONS, MAX_SOLDIERS
from campaign.base.language import fold
from campaign.base.questions import answer_to
from campaign.base.text import MAX_NOTES, fitting
from campaign.members.records import MAX_FATIGUE
from campaign.roster.heroes import new_hero_values
from campaign.rules.power import mean_missions, quality_of
from campaign.sheets.merging.identity import (
    Baseline,
    Identities,
    Known,
    Match,
    as_exported,
    ever_had,
)
from campaign.sheets.merging.review import Requests, Review
from campaign.sheets.records import (
    FIELDS,
    LONG_TEXTS,
    AskedAbout,
    Conflict,
    ImportOptions,
    Preference,
    Proposal,
    Remark,
    SheetRoster,
    Stamp,
    Values,
    Verdict,
    brief,
)
from campaign.store.transaction import Reading

_MOST = {"soldiers": MAX_SOLDIERS, "missions": MAX_MISSIONS, "fatigue": MAX_FATIGUE}
_DECLINED = "_declined"
"""In the baseline of a new row that the GM turned down."""
_EARLIER = "_earlier"
"""In a baseline, the last few pairs of a field and a value that an import has since replaced."""
_EARLIER_KEPT = 20
# In a sheet that is kept by hand, these return to an earlier value all the time.
_COME_AND_GO = ("wounds", "fatigue", "state")

# A count that falls to one part in so many, or grows so many times.
_TIMES = 20
_SHORTEST_NAME = 4
_FIGURES = ("type", "ranged", "soldiers", "missions")


@dataclass
class ImportPlan:
    known: dict[str, Known]
    army_names: dict[str, str]
    """By uid, as they will be."""
    changes: dict[Match, Values] = field(default_factory=dict)
    """All the values of one that is new, and those that change of any other."""
    missing: list[Known] = field(default_factory=list)
    removed: list[Known] = field(default_factory=list)
    baselines: list[Baseline] = field(default_factory=list)
    conflicts: dict[Conflict, Preference | None] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    proposals: dict[Proposal, Verdict | None] = field(default_factory=dict)
    one_by_one: bool = False
    recruited: set[str] = field(default_factory=set)
    """The uids of the units whose added soldiers are raw recruits."""
    listed: set[str] = field(default_factory=set)
    """The uids of all that the file has a row for."""
    only_armies: tuple[str, ...] = ()
    """The uids of the only armies that the file may change, if it is so limited."""


def plan_import(
    tx: Reading, roster: SheetRoster, options: ImportOptions, elsewhere: Collection[str] = ()
) -> ImportPlan:
    """`elsewhere` are the uids that the other files of the same import list."""
    return _Planner(tx, roster, options).run(elsewhere)


class _Planner:
    def __init__(self, tx: Reading, roster: SheetRoster, options: ImportOptions) -> None:
        self._tx = tx
        self._roster = roster
        self._options = options
        self._rules = tx.rules
        self._identities = Identities(tx, roster)
        self._matches = self._identities.matches()
        known = self._identities.known
        names = {it.uid: it.row.name for it in self._matches if it.row.kind == "army"}
        names |= {uid: it.name for uid, it in known.items() if it.kind == "army"}
        heirs = {it.stamp.uid: it.uid for it in self._matches if it.stamp}
        exported = roster.export.only_armies if roster.export else ()
        self._plan = ImportPlan(
            known, names, only_armies=tuple(heirs.get(it, it) for it in exported)
        )
        self._is_another_copy = _is_another_copy(self._matches)
        self._has_diverged = any(
            never_so_here(tx, it) for it in self._matches if not self._record(it)
        )
        self._misspelt = dict(misspelt_armies(known, self._matches))
        self._review = Review(roster, options, names, Requests(tx, roster, known, self._matches))
        self._quality = answer_to(AskedAbout("quality", roster.digest))
        self._left_out: set[str] = set()
        """The uids of those that stay gone, or whose addition is declined."""

    def run(self, elsewhere: Collection[str]) -> ImportPlan:
        plan = self._plan
        fallen = {
            known: replace(row.remark, kind="ours-fallen")
            for row in self._roster.fallen
            if (known := self._identities.of_fallen(row)) and known.uid not in elsewhere
        }
        missing = [
            known
            for known in missing_from(self._roster, self._identities, self._matches)
            if known not in fallen and (self._roster.export or known.uid not in elsewhere)
            if not self._roster.is_of_characters
        ]
        renamed = {
            match: self._identities.renamed(match, known)
            for match, known in renamed_rows(self._identities, self._matches, missing)
            if self._review.accepts_name(match, known)
        }
        self._matches = [renamed.get(it, it) for it in self._matches]
        for match in self._matches:
            stays_gone = match.is_gone and not self._options.revive
            if stays_gone or (match.army in self._left_out and not match.known):
                self._left_out.add(match.uid)
                is_gone = stays_gone or match.army in plan.known
                self._remark("gone" if is_gone else "declined", match)
            elif match.known:
                self._change(match, match.known, self._read(match))
            else:
                self._add(match, self._read(match))
        plan.listed = {match.uid for match in self._matches}
        for known in missing:
            if known.uid not in plan.listed:
                goes = self._options.remove_missing and self._review.accepts_removal(known)
                (plan.removed if goes else plan.missing).append(known)
        plan.removed += (it for it, why in fallen.items() if self._review.accepts_removal(it, why))
        plan.proposals, plan.one_by_one = self._review.proposals, self._review.one_by_one
        return plan

    def _add(self, match: Match, read: Values) -> None:
        """A row that was declined stays so, until a person changes it."""
        declined = {name: brief(name, it) for name, it in read.items()} | {_DECLINED: True}
        declined.pop("army", None)
        record, values = self._record(match), read.copy()
        if read.get("played_by"):
            values.setdefault("player", True)
        if self._roster.is_of_characters and match.row.kind == "hero":
            values = self._assumed(match, values) | values
        if self._quality and match.row.kind == "unit":
            rule = self._rules.qualities[self._quality]
            values = {"missions": rule.missions, "trained": not rule.untrained} | values
        if record and record.values == declined and not self._options.revive:
            self._left_out.add(match.uid)
            self._remark("declined", match)
        elif self._review.accepts_row(match, "add", values, self._misspelt.get(match)):
            if match.row.kind == "unit" and "missions" not in values:
                self._remark("no-missions", match, "missions")
            self._plan.changes[match] = values | {"name": match.row.name, "army": match.army}
            self._plan.baselines += self._baselines(match, read)
        else:
            self._left_out.add(match.uid)
            kept = Baseline(
                match.source, match.key, match.uid, declined, record.id if record else None
            )
            self._plan.baselines.append(kept)

    def _assumed(self, match: Match, given: Values) -> Values:
        """What a character sheet leaves out. A skill that it does not list is unskilled."""
        unskilled = str(self._rules.dice.unskilled)
        usual = {"player": False, "wild_card": True} | new_hero_values(self._rules)
        usual |= {"battle": unskilled, "fighting": unskilled, "toughness": None}
        if assumed := {name: it for name, it in usual.items() if name not in given}:
            details = {"name": match.row.name, "values": assumed}
            self._plan.remarks.append(Remark("assumed", match.row.cell(), details))
        return assumed

    def _change(self, match: Match, known: Known, read: Values) -> None:
        if match.is_gone and not self._review.accepts_row(match, "revive", known.values | read):
            self._left_out.add(match.uid)
            return
        changes = self._merge(match, known, read)
        if changes.get("army") in self._left_out and match.army not in self._plan.known:
            del changes["army"]  # To a new army that was declined.
        doubts = dict(self._going_back(match, known, changes))
        if odd := odd_count(match, known, changes):
            doubts["soldiers"] = odd
        changes, are_recruits = self._review.accepted(match, known, changes, doubts)
        if match.is_renamed:
            changes["name"] = match.row.name
        if changes.get("played_by") and not known.values["player"]:
            changes["player"] = True
        if are_recruits:
            self._plan.recruited.add(match.uid)
            veterans = (known.values["soldiers"], (known.values | changes)["missions"])
            changes["missions"] = mean_missions([veterans, (changes["soldiers"] - veterans[0], 0)])
            changes = {name: it for name, it in changes.items() if it != known.current[name]}
        if changes or match.is_gone:
            self._plan.changes[match] = changes
        if match.row.kind == "army" and "name" in changes:
            self._plan.army_names[match.uid] = changes["name"]
        self._plan.baselines += self._baselines(match, read)

    def _read(self, match: Match) -> Values:
        """The row's values. Without a stamp, its name and army only say whose it is."""
        row = match.row
        read = {it: row.values[it] for it in FIELDS[row.kind] if it in row.values}
        if match.stamp:
            read |= {"name": row.name} | ({} if row.kind == "army" else {"army": match.army})
        if row.missions_implied:
            # A quality that an earlier count already earns says nothing new about the count.
            earlier = (match.baseline or {}, match.known.values if match.known else {})
            counts = (it["missions"] for it in earlier if "missions" in it)
            alike = (it for it in counts if self._same_quality(it, read))
            if (count := next(alike, None)) is None:
                self._remark("lowest-count", match, "missions")
            else:
                read["missions"] = count
        return read

    def _same_quality(self, missions: int, read: Values) -> bool:
        typed = quality_of(self._rules, read["missions"], read["trained"])
        return quality_of(self._rules, missions, read["trained"]) == typed

    def _merge(self, match: Match, known: Known, read: Values) -> Values:
        current, baseline, changes = known.current, match.baseline or {}, {}
        exported = as_exported(match.stamp) if match.stamp else {}
        is_foreign = self._is_foreign(match)
        for name, value in read.items():
            is_unchanged = name in baseline and brief(name, value) == baseline[name]
            if is_unchanged and is_foreign and value != current[name]:
                changes[name] = self._settle(match, name, value, current[name], diverged=True)
            is_respelt = name == "name" and name not in baseline and fold(value) == fold(known.name)
            if value == current[name] or is_unchanged or is_respelt:
                continue
            goes_back = name in exported and brief(name, value) == exported[name]
            agreed = name in baseline and brief(name, current[name]) == baseline[name]
            agreed |= self._roster.is_of_characters and name not in baseline
            if not agreed or (goes_back and self._is_another_copy):
                value = self._settle(match, name, value, current[name], copied=agreed)
            changes[name] = value
        return {name: value for name, value in changes.items() if value != current[name]}

    def _is_foreign(self, match: Match) -> bool:
        """Whether the row's baseline may be of another history than this campaign's."""
        if not self._has_diverged or not match.stamp or self._record(match):
            return False
        return match.row.kind != "unit" or never_so_here(self._tx, match)

    def _going_back(
        self, match: Match, known: Known, changes: Values
    ) -> Iterator[tuple[str, Remark]]:
        """The changes that would take back an imported edit, and were no conflict."""
        baseline = match.baseline or {}
        exported = as_exported(match.stamp) if match.stamp else {}
        earlier = [*map(tuple, baseline.get(_EARLIER, ())), *exported.items()]
        for name, value in changes.items():
            agreed = name in baseline and brief(name, known.current[name]) == baseline[name]
            is_conflict = self._is_another_copy and exported.get(name) == brief(name, value)
            if agreed and not is_conflict and (name, brief(name, value)) in earlier:
                yield name, Remark("goes-back", match.row.cell(name), {"name": match.row.name})

    def _settle(
        self,
        match: Match,
        name: str,
        sheet: Any,
        campaign: Any,
        copied: bool = False,
        diverged: bool = False,
    ) -> Any:
        """An unsettled conflict leaves the campaign's value."""
        baseline = {} if diverged else match.baseline or {}
        shown = self._plan.army_names.get if name == "army" else lambda value: value
        conflict = Conflict(
            cell=match.row.cell(name),
            army=match.row.army,
            name=match.row.name,
            field=name,
            has_baseline=name in baseline,
            another_copy=copied,
            diverged=diverged,
            baseline=shown(baseline.get(name, "")) if name in baseline else None,
            sheet=shown(sheet),
            campaign=shown(campaign),
        )
        for_all = answer_to(AskedAbout("conflicts", self._roster.digest))
        wishes = (answer_to(conflict), *self._options.prefer, for_all != "each" and for_all)
        choice = next((it for it in wishes if it and (it != "both" or conflict.allows_both)), None)
        self._plan.conflicts[conflict] = choice
        if choice != "both":
            return sheet if choice == "sheet" else campaign
        both = conflict.both
        return both[:MAX_NOTES] if isinstance(both, str) else min(both, _MOST.get(name, both))

    def _baselines(self, match: Match, read: Values) -> Iterator[Baseline]:
        last = match.baseline or {}
        values = last | {name: brief(name, it) for name, it in read.items()}
        values.pop(_DECLINED, None)
        replaced = [
            [name, it]
            for name, it in last.items()
            if name in read and it != values[name] and name not in _COME_AND_GO
        ]
        if replaced:
            values[_EARLIER] = [*last.get(_EARLIER, ()), *replaced][-_EARLIER_KEPT:]
        if match.stamp:
            values |= {"army": match.army, "army_name": match.row.army}
        else:
            values["name"] = match.row.name
        record = self._record(match)
        is_as_stamped = match.stamp and match.stamp.uid == match.uid and values == match.baseline
        if (is_as_stamped and not self._is_foreign(match)) or (
            record and (record.subject, record.values) == (match.uid, values)
        ):
            return
        yield Baseline(match.source, match.key, match.uid, values, record.id if record else None)
        former = self._identities.by_subject.get(match.uid)
        if former and former.key != match.key and not match.stamp:
            yield former._replace(values={})

    def _record(self, match: Match) -> Baseline | None:
        return self._identities.recorded(match.source).get(match.key)

    def _remark(self, kind: str, match: Match, field_name: str = "name") -> None:
        self._plan.remarks.append(
            Remark(kind, match.row.cell(field_name), {"name": match.row.name})
        )


def _is_another_copy(matches: Sequence[Match]) -> bool:
    """Whether the file seems to be another player's copy of the same export.

    Such a copy has edits of its own, and has none of the edits that were imported before.
    """
    has_own_edits = False
    for match in matches:
        if not match.stamp or not match.baseline:
            has_own_edits |= not match.known
            continue
        exported = match.stamp.values
        for name in exported.keys() & match.row.values.keys():
            if brief(name, match.row.values[name]) != exported[name]:
                if match.baseline[name] != exported[name]:
                    return False
                has_own_edits = True
    return has_own_edits


def missing_from(
    roster: SheetRoster, identities: Identities, matches: Sequence[Match]
) -> list[Known]:
    present, armies = {it.uid for it in matches}, {it.army for it in matches}
    absent = [
        known
        for uid, known in identities.known.items()
        if uid not in present and not known.gone and known.kind != "army" and known.army in armies
    ]
    if roster.exported_uids is None:
        kinds = {match.row.kind for match in matches}
        absent = [known for known in absent if known.kind in kinds]
    if not roster.export:
        return absent
    held = set(roster.exported_uids or _deleted_rows(roster, identities, absent))
    return [known for known in absent if known.uid in held or known.uid in identities.by_subject]


def _deleted_rows(
    roster: SheetRoster, identities: Identities, absent: Sequence[Known]
) -> Iterator[str]:
    """The uids whose rows may have been deleted, for an export with no list of its uids.

    A missing unit was deleted only if it existed at the export. Ids grow with time, so a unit that
    is older than the newest exported one did exist then.
    """
    stamps: dict[tuple[str, str], dict[str, Stamp]] = defaultdict(dict)
    for stamp in roster.stamps:
        stamps[stamp.kind, stamp.army_uid][stamp.uid] = stamp
    members: dict[tuple[str, str], list[Known]] = defaultdict(list)
    for known in absent:
        members[known.kind, known.army].append(known)
    for group, kept in stamps.items():
        extent = next((it.extent for it in kept.values() if it.extent), None)
        exported = [*kept, extent.newest] if extent else kept
        newest = max(
            (identities.known[it].id for it in exported if it in identities.known), default=0
        )
        yield from kept  # Rows that were emptied or struck through.
        older = [it.uid for it in members[group] if it.id <= newest and it.uid not in kept]
        # If more are missing than rows were deleted, one of them joined this army after the
        # export. We cannot tell which, so none of them counts as deleted.
        if not extent or len(older) <= extent.rows - len(kept):
            yield from older


def odd_count(match: Match, known: Known, changes: Values) -> Remark | None:
    old, new = known.values.get("soldiers", 0), changes.get("soldiers", 0)
    if not min(old, new) or max(old, new) < _TIMES * min(old, new):
        return None
    details = {"name": match.row.name, "before": old, "after": new}
    return Remark("tiny-count" if new < old else "huge-count", match.row.cell("soldiers"), details)


def never_so_here(tx: Reading, match: Match) -> bool:
    """Whether a unit was exported as it has never been in this campaign."""
    if not (match.stamp and match.known and match.known.kind == "unit"):
        return False
    figures = {it: match.stamp.values[it] for it in _FIGURES if it in match.stamp.values}
    is_as_now = figures.items() <= match.known.values.items()
    return not is_as_now and not ever_had(tx, match.known, figures)


def renamed_rows(
    identities: Identities, matches: Sequence[Match], absent: Sequence[Known]
) -> Iterator[tuple[Match, Known]]:
    """Each new row that has taken the place of a like unit or hero, the likest first."""
    places: dict[tuple[str, str, object], list[Known]] = defaultdict(list)
    for known in absent:
        places[known.kind, known.army, known.values.get("type")].append(known)
    # A sheet with only new units lacks all the old ones. That is no sign of a rename.
    kept = {(it.row.kind, it.army) for it in matches if it.known}
    new = [it for it in matches if not it.known and not it.row.stamp] if absent else []
    for only_sure in (True, False):
        for match in list(new):
            row = match.row
            place = places[row.kind, match.army, row.values.get("type")]
            like = (
                it
                for it in place
                if (not only_sure and (row.kind, match.army) in kept)
                or _is_alike(match, it, identities.last_read(it.uid) or {})
            )
            if found := next(like, None):
                place.remove(found)
                new.remove(match)
                yield match, found


def _is_alike(match: Match, known: Known, last_read: Values) -> bool:
    figures = {it: value for it, value in match.row.values.items() if it not in LONG_TEXTS}
    is_as_read = bool(figures) and figures.items() <= last_read.items()
    words, old = (set(fold(it).split()) for it in (match.row.name, known.name))
    is_same_size = known.kind == "unit" and figures.get("soldiers") == known.values["soldiers"]
    return is_as_read or (is_same_size and not words.isdisjoint(old))


def misspelt_armies(
    known: Mapping[str, Known], matches: Sequence[Match]
) -> Iterator[tuple[Match, Remark]]:
    new = [it for it in matches if it.row.kind == "army" and not it.known]
    names: dict[str, list[str]] = defaultdict(list)
    standing = [it.name for it in known.values() if new and it.kind == "army" and not it.gone]
    for name in standing:
        for form in _with_a_letter_less(name):
            names[form].append(name)
    for match in new:
        row, forms = match.row, _with_a_letter_less(match.row.name)
        alike = (it for form in forms for it in names[form] if _is_a_typo(row.name, it))
        if other := next(alike, None) or next(iter(fitting(row.name, standing)), None):
            yield match, Remark("like-army", row.cell(), {"name": row.name, "other": other})
        # The armies of an export have the names that the GM gave them.
        for form in () if match.stamp else forms:
            names[form].append(row.name)


def _with_a_letter_less(name: str) -> list[str]:
    """The name itself, and each form of it with one letter left out.

    Two names that are one typo apart have one of these forms in common.
    """
    key = fold(name)
    return [
        key,
        *(
            key[:at] + key[at + 1 :]
            for at in range(len(key))
            if key[at].isalpha() or key[at] == " "
        ),
    ]


def _is_a_typo(typed: str, other: str) -> bool:
    """A short word tells armies apart on purpose: "Legion I" and "Legion II"."""
    differing = set(fold(typed).split()) ^ set(fold(other).split())
    return any(len(word) >= _SHORTEST_NAME for word in differing)
