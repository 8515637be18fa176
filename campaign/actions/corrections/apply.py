"""Applying today the difference that a correction makes to a past battle or mission."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import col, select

from campaign.counts import MAX_MISSIONS, MAX_SOLDIERS
from campaign.records.roster import UnitChange
from campaign.records.settlement import Landing, Settlement
from campaign.rules.battle.aftermath import UnitOutcome
from campaign.rules.power import round_half_up
from campaign.store import lineage, roster
from campaign.store.amendments import Deed, link_to
from campaign.store.service import alter_unit
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Unit
from campaign.store.tables.service import ServiceEntry
from campaign.store.transaction import Change


@dataclass
class _Difference:
    """What a correction changes for one unit that took part, or was thought to."""

    unit: Unit
    outcome: UnitOutcome
    kind: str
    soldiers: int
    missions: int
    soldiers_left: int = 0
    """How many of `soldiers` have yet to find a place."""
    soldiers_placed: int = 0


def settle(
    tx: Change, deed: Deed, before: Iterable[UnitOutcome], after: Iterable[UnitOutcome]
) -> Settlement:
    """Brings today's units in line with the deed's outcomes `after`, in place of those `before`."""
    old, new = ({it.uid: it for it in outcomes if it.uid} for outcomes in (before, after))
    units = _units_concerned(tx, deed, new.keys() | old.keys())
    differences = [
        difference
        for unit in units
        if (difference := _difference(unit, old.get(unit.uid), new.get(unit.uid)))
    ]
    if isinstance(deed, Battle) and deed.history_only:
        for it in differences:
            alter_unit(tx, it.unit, it.kind, {}, **link_to(deed))
        return Settlement()
    due = {unit.id: new[unit.uid].missions_gained if unit.uid in new else 0 for unit in units}
    descent = lineage.descent(tx, deed, due)
    for it in differences:
        # Losses that found no soldiers to take are not given back, and are not asked for again.
        lost = new[it.unit.uid].lost if it.unit.uid in new else 0
        owed = -lost - descent.soldiers_applied[it.unit.id]
        it.soldiers_left = sorted([0, owed, it.soldiers])[1]
    return _Settling(tx, deed, descent).run(differences)


class _Settling:
    def __init__(self, tx: Change, deed: Deed, descent: lineage.Descent) -> None:
        self._tx = tx
        self._link = link_to(deed)
        self._descent = descent
        self._missions_owed: dict[int, int] = {}
        self._changes: dict[str, UnitChange] = {}

    def run(self, differences: Sequence[_Difference]) -> Settlement:
        heirs = {it.unit.id: self._living_heirs(it.unit) for it in differences}
        self._missions_owed = {
            heir.id: round_half_up(self._descent.missions_owed[heir.id])
            for it in differences
            if it.missions
            for heir in heirs[it.unit.id]
        }
        for it in differences:
            changes = {} if it.unit.gone else self._share(it, it.unit)
            self._alter(it.unit, it.kind, changes)
        for it in differences:
            for heir in heirs[it.unit.id]:
                if changes := self._share(it, heir):
                    self._alter(heir, "corrected", changes, related_unit_id=it.unit.id)
        return Settlement(
            changes=tuple(it for it in self._changes.values() if it.before != it.after),
            landings=tuple(self._landing(it, heirs[it.unit.id]) for it in differences),
        )

    def _living_heirs(self, unit: Unit) -> list[Unit]:
        heirs = (self._tx.session.get_one(Unit, it) for it in self._descent.heirs[unit.id])
        return [heir for heir in heirs if not heir.gone]

    def _share(self, difference: _Difference, heir: Unit) -> dict[str, Any]:
        """As much of the difference as this unit can take."""
        changes: dict[str, Any] = {}
        soldiers = min(max(heir.soldiers + difference.soldiers_left, 0), MAX_SOLDIERS)
        if placed := soldiers - heir.soldiers:
            difference.soldiers_left -= placed
            difference.soldiers_placed += placed
            changes["soldiers"] = soldiers
        missions = min(max(heir.missions + self._missions_owed.pop(heir.id, 0), 0), MAX_MISSIONS)
        if missions > heir.missions:
            changes |= {"missions": missions, "trained": True}
        elif missions < heir.missions:
            raw = lineage.count_while_untrained(self._tx, heir.id)
            trained = heir.trained and (raw is None or missions > raw)
            changes |= {"missions": missions, "trained": trained}
        return changes

    def _alter(self, unit: Unit, kind: str, changes: dict[str, Any], **links: int) -> None:
        change = alter_unit(self._tx, unit, kind, changes, **self._link, **links)
        first = self._changes.get(unit.uid, change)
        self._changes[unit.uid] = UnitChange(first.before, change.after)

    def _landing(self, difference: _Difference, heirs: Sequence[Unit]) -> Landing:
        changed = [self._changes[heir.uid] for heir in heirs if heir.uid in self._changes]
        counted = any(it.before.missions != it.after.missions for it in changed)
        tx, unit = self._tx, difference.unit
        return Landing(
            name=difference.outcome.name,
            army=difference.outcome.army,
            unit=roster.unit_record(tx.rules, tx.army(unit.army_id), unit),
            heirs=tuple(
                it.after for it in changed if it.before != it.after and it.after.uid != unit.uid
            ),
            survives=bool(heirs),
            soldiers_unplaced=difference.soldiers - difference.soldiers_placed,
            missions_unplaced=0 if counted else difference.missions,
        )


def _units_concerned(tx: Change, deed: Deed, uids: Iterable[str]) -> Sequence[Unit]:
    """Those named, and any that an earlier correction withdrew."""
    withdrawn = select(ServiceEntry.unit_id).filter_by(**link_to(deed), kind="withdrawn")
    query = select(Unit).where(col(Unit.uid).in_(uids) | col(Unit.id).in_(withdrawn))
    return tx.session.exec(query.order_by(col(Unit.id))).all()


def _difference(unit: Unit, old: UnitOutcome | None, new: UnitOutcome | None) -> _Difference | None:
    lost, gained = _figures(old)
    lost_now, gained_now = _figures(new)
    outcome = new or old
    if not outcome or (old and new and (lost, gained) == (lost_now, gained_now)):
        return None
    kind = "corrected" if old and new else "enrolled" if new else "withdrawn"
    return _Difference(unit, outcome, kind, soldiers=lost - lost_now, missions=gained_now - gained)


def _figures(outcome: UnitOutcome | None) -> tuple[int, int]:
    return (outcome.lost, outcome.missions_gained) if outcome else (0, 0)
