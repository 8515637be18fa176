"""What a spreadsheet would change: only the cells that a person changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from campaign.actions.importing.identity import Identities, Match, as_exported
from campaign.actions.importing.missing import missing_from
from campaign.counts import MAX_MISSIONS, MAX_SOLDIERS
from campaign.records.importing import Conflict, ImportOptions, Preference
from campaign.records.sheets import FIELDS, Remark, SheetRoster, Values, brief
from campaign.rules.power import quality_of
from campaign.rules.reshaping import mean_missions
from campaign.store.baselines import Baseline
from campaign.store.bulk import Known
from campaign.store.transaction import Reading
from campaign.text import MAX_NOTES, fold

_MOST = {"soldiers": MAX_SOLDIERS, "missions": MAX_MISSIONS}


@dataclass
class Plan:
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
    only_armies: tuple[str, ...] = ()
    """The uids of the only armies that the file may change, if it is so limited."""


def plan_import(tx: Reading, roster: SheetRoster, options: ImportOptions) -> Plan:
    return _Planner(tx, roster, options).run()


class _Planner:
    def __init__(self, tx: Reading, roster: SheetRoster, options: ImportOptions) -> None:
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
        self._plan = Plan(known, names, only_armies=tuple(heirs.get(it, it) for it in exported))
        self._is_another_copy = _is_another_copy(self._matches)

    def run(self) -> Plan:
        plan, left_gone = self._plan, set()
        for match in self._matches:
            stays_gone = match.is_gone and not self._options.revive
            if stays_gone or (match.army in left_gone and not match.known):
                left_gone.add(match.uid)
                self._remark("gone", match)
                continue
            read = self._read(match)
            if not match.known:
                plan.changes[match] = self._new(match, read)
            elif (changes := self._merge(match, match.known, read)) or match.is_gone:
                plan.changes[match] = changes
                if match.row.kind == "army" and "name" in changes:
                    plan.army_names[match.uid] = changes["name"]
            plan.baselines += self._baselines(match, read)
        plan.missing = missing_from(self._roster, self._identities, self._matches)
        if self._options.remove_missing:
            plan.removed, plan.missing = plan.missing, []
        return plan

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

    def _new(self, match: Match, read: Values) -> Values:
        if match.row.kind == "unit" and "missions" not in read:
            self._remark("no-missions", match, "missions")
        return read | {"name": match.row.name, "army": match.army}

    def _merge(self, match: Match, known: Known, read: Values) -> Values:
        current, baseline, changes = known.current, match.baseline or {}, {}
        exported = as_exported(match.stamp) if match.stamp else {}
        for name, value in read.items():
            is_unchanged = name in baseline and brief(name, value) == baseline[name]
            is_respelt = name == "name" and name not in baseline and fold(value) == fold(known.name)
            if value == current[name] or is_unchanged or is_respelt:
                continue
            goes_back = name in exported and brief(name, value) == exported[name]
            agreed = name in baseline and brief(name, current[name]) == baseline[name]
            if not agreed or (goes_back and self._is_another_copy):
                value = self._settle(match, name, value, current[name], agreed)
            elif goes_back:
                self._remark("goes-back", match, name)
            changes[name] = value
        if self._options.recruits and changes.get("soldiers", 0) > current.get("soldiers", 0):
            veterans = (current["soldiers"], (current | changes)["missions"])
            changes["missions"] = mean_missions([veterans, (changes["soldiers"] - veterans[0], 0)])
        return {name: value for name, value in changes.items() if value != current[name]}

    def _settle(self, match: Match, name: str, sheet: Any, campaign: Any, copied: bool) -> Any:
        """An unsettled conflict leaves the campaign's value."""
        baseline = match.baseline or {}
        shown = self._plan.army_names.get if name == "army" else lambda value: value
        conflict = Conflict(
            cell=match.row.cell(name),
            army=match.row.army,
            name=match.row.name,
            field=name,
            has_baseline=name in baseline,
            another_copy=copied,
            baseline=shown(baseline.get(name, "")) if name in baseline else None,
            sheet=shown(sheet),
            campaign=shown(campaign),
        )
        wishes = (self._options.choices.get(conflict), *self._options.prefer)
        choice = next((it for it in wishes if it and (it != "both" or conflict.allows_both)), None)
        self._plan.conflicts[conflict] = choice
        if choice != "both":
            return sheet if choice == "sheet" else campaign
        both = conflict.both
        return both[:MAX_NOTES] if isinstance(both, str) else min(both, _MOST.get(name, both))

    def _baselines(self, match: Match, read: Values) -> Iterator[Baseline]:
        values = (match.baseline or {}) | {name: brief(name, it) for name, it in read.items()}
        if match.stamp:
            values |= {"army": match.army, "army_name": match.row.army}
        else:
            values["name"] = match.row.name
        record = self._identities.recorded(match.source).get(match.key)
        is_as_stamped = match.stamp and match.stamp.uid == match.uid and values == match.baseline
        if is_as_stamped or (record and (record.subject, record.values) == (match.uid, values)):
            return
        yield Baseline(match.source, match.key, match.uid, values, record.id if record else None)
        former = self._identities.by_subject.get(match.uid)
        if former and former.key != match.key and not match.stamp:
            yield former._replace(values={})

    def _remark(self, kind: str, match: Match, field_name: str = "name") -> None:
        self._plan.remarks.append(
            Remark(kind, match.row.cell(field_name), {"name": match.row.name})
        )


def _is_another_copy(matches: Sequence[Match]) -> bool:
    """Has edits of its own and none of those imported before: another player's copy, it seems."""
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
