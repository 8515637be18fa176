"""At an upgrade: recording where an older release left a unit different from its record.

No unit is changed. This runs after the last revision, so it may use today's recount.
"""

from sqlalchemy import Connection
from sqlmodel import Session, col, select

from campaign.store.balance import disagreements
from campaign.store.codec import Garbled
from campaign.store.old_log import OldStep
from campaign.store.tables.service import ServiceEntry
from campaign.store.transaction import Reading

_CORRECTING = ("battle.amend", "battle.strike", "mission.edit", "mission.remove")
_AS_IT_STOOD = {"unit_id", "army_id", "name", "type", "ranged", "quality", "power"}
_AS_IT_STOOD |= {"soldiers", "missions", "trained"}


def record_differences(alchemy: Connection, step: OldStep) -> set[int]:
    """Gives the ids of the units that differ.

    Only a correction can put a unit out of balance, and its step takes the entry, for undo's sake.
    """
    if step.action in _CORRECTING:
        rows = (now for it in ("service_entry", "casualty") for _was, now in step.changes_in(it))
        unit_ids: set[int] | None = {it["unit_id"] for it in rows if it}
    elif step.action is None:
        unit_ids = None
    else:
        return set()
    with Session(alchemy) as session:
        tx = Reading(session)
        try:
            units, accounts = disagreements(tx, unit_ids)
        except Garbled:  # It is for `check` to report, and must not keep the file shut.
            return set()
        for unit, count in units:
            entry = _entry(tx, step, unit.id)
            entry.extra_soldiers = unit.soldiers - count.soldiers
            entry.extra_missions = unit.missions - count.missions
        for row, account in accounts:
            entry = _entry(tx, step, account.unit_id)
            entry.casualty_id, entry.away_change = row.id, row.away - account.away
        session.flush()
        return {unit.id for unit, _count in units} | {it.unit_id for _row, it in accounts}


def _entry(tx: Reading, step: OldStep, unit_id: int) -> ServiceEntry:
    own = select(ServiceEntry).filter_by(unit_id=unit_id).order_by(col(ServiceEntry.id).desc())
    last = tx.session.exec(own.limit(1)).one()
    entry = ServiceEntry(
        **last.model_dump(include=_AS_IT_STOOD),
        step=max(step.number, last.step),
        day=tx.today,
        kind="difference",
        soldiers_change=0,
        missions_change=0,
        quality_before=last.quality,
    )
    tx.session.add(entry)
    return entry
