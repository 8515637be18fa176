"""Bringing today's roster in line with a deed that has been corrected."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict

from sqlmodel import col, select

from campaign.records.roster import UnitChange
from campaign.records.settlement import Landing, Settlement
from campaign.rules.battle.aftermath import UnitOutcome
from campaign.store import deeds, roster
from campaign.store.balance import post
from campaign.store.deeds import Deed, Part
from campaign.store.recount import Account, Count, Recount
from campaign.store.service import alter_unit
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Unit
from campaign.store.transaction import Change
from campaign.wording import war as wording

_in_progress: ContextVar[tuple["Settling", ...]] = ContextVar("settling", default=())


@contextmanager
def correcting(tx: Change, deed: Deed) -> Iterator["Settling"]:
    """Inside the block, change the deed's record, and then call `finish`.

    One correction can hold another, as when a battle that is struck out had ended a siege.
    """
    settling = Settling(tx, deed, _in_progress.get())
    token = _in_progress.set((*_in_progress.get(), settling))
    try:
        yield settling
    finally:
        _in_progress.reset(token)


class Settling:
    def __init__(self, tx: Change, deed: Deed, outer: Sequence["Settling"]) -> None:
        self._tx = tx
        self._deed = deed
        self._outer = outer
        self._parts = deeds.parts_in(tx, deed)
        """The figures that today's roster reflects so far."""
        self._changes: dict[str, UnitChange] = outer[0]._changes if outer else {}

    def finish(self, before: Iterable[UnitOutcome], after: Iterable[UnitOutcome]) -> Settlement:
        """`before` and `after` are the units that took part, under the names that they had."""
        tx, deed = self._tx, self._deed
        old, new = ({it.uid: it for it in outcomes if it.uid} for outcomes in (before, after))
        parts = deeds.parts_in(tx, deed)
        corrected = [
            uid
            for uid in old | new
            if _figures(old.get(uid)) != _figures(new.get(uid))
            or self._parts.get(uid) != parts.get(uid)
        ]
        query = select(Unit).where(col(Unit.uid).in_(corrected)).order_by(col(Unit.id))
        units = tx.session.exec(query).all()
        recount = Recount(tx, (unit.id for unit in units))
        for settling in (*self._outer, self):
            recount.suppose(settling._deed, settling._parts)
        landings: list[Landing] = []
        for unit in units:
            was, now = unit.uid in old, unit.uid in new
            kind = "corrected" if was and now else "enrolled" if now else "withdrawn"
            part, outcome = parts.get(unit.uid, Part()), new.get(unit.uid) or old[unit.uid]
            is_told = _figures(old.get(unit.uid)) != _figures(new.get(unit.uid))
            landings += self._correct(recount, unit, kind, part, outcome, is_told)
        remarks = tuple(self._remarks(post(tx, recount.everyone())))
        tx.session.flush()
        for unit in tx.session.exec(select(Unit).where(col(Unit.uid).in_(self._changes))).all():
            # Its wounded are known only now.
            today = roster.unit_today(tx, unit)
            self._changes[unit.uid] = UnitChange(self._changes[unit.uid].before, today)
        if isinstance(deed, Battle) and deed.history_only:
            return Settlement()
        changes = (it for it in self._changes.values() if it.before != it.after)
        return Settlement(changes=tuple(changes), landings=tuple(landings), remarks=remarks)

    def _correct(
        self,
        recount: Recount,
        unit: Unit,
        kind: str,
        part: Part,
        outcome: UnitOutcome,
        is_told: bool,
    ) -> Iterator[Landing]:
        """One unit's part at a time, so that each change can be traced to the unit it is for."""
        tx, step = self._tx, self._deed.step
        recount.join(unit.id, self._deed)
        was, former = recount.family_of(unit.id), self._parts.get(unit.uid, Part())
        self._parts[unit.uid] = part
        now = recount.family_of(unit.id)
        before, after = was.counts, now.counts
        if before == after and not is_told:
            return
        own = self._alter(unit, kind, before, after)
        heirs = [
            self._alter(tx.session.get_one(Unit, it), "corrected", before, after, unit.id)
            for it in after
            if it != unit.id and after[it] != before[it]
        ]
        changes = [own, *heirs]
        counted = any(it.before.missions != it.after.missions for it in changes)
        yield Landing(
            name=outcome.name,
            army=outcome.army,
            unit=roster.unit_today(tx, unit),
            heirs=tuple(it.after for it in heirs),
            survives=not recount.heirs(unit.id, step).isdisjoint(after),
            soldiers_unplaced=former.dead - part.dead - (now.spared - was.spared),
            missions_unplaced=0 if counted else part.missions - former.missions,
        )

    def _remarks(self, posted: Iterable[tuple[Account, Account]]) -> Iterator[str]:
        """For each army, how its wounded and its prisoners have changed."""
        tx, battle_id = self._tx, deeds.link_to(self._deed).get("battle_id")
        totals: dict[tuple[str, bool, bool], Counter[str]] = defaultdict(Counter)
        for was, now in posted:
            army = tx.army(tx.session.get_one(Unit, now.unit_id).army_id).name
            is_own = bool(battle_id) and now.battle_id == battle_id
            total = totals[army, bool(now.captor_id or now.foe), is_own]
            total.update(before=was.away, after=now.away, fewer_back=was.returned - now.returned)
        for (army, are_prisoners, is_own), total in totals.items():
            yield from wording.corrected_casualties(army, are_prisoners, is_own, **total)

    def _alter(
        self,
        unit: Unit,
        kind: str,
        before: Mapping[int, Count],
        after: Mapping[int, Count],
        on_behalf_of: int | None = None,
    ) -> UnitChange:
        values = _moved(unit, before[unit.id], after[unit.id]) if unit.id in after else {}
        links = deeds.link_to(self._deed)
        change = alter_unit(self._tx, unit, kind, values, related_unit_id=on_behalf_of, **links)
        first = self._changes.get(unit.uid, change)
        self._changes[unit.uid] = UnitChange(first.before, change.after)
        return change


def _moved(unit: Unit, before: Count, after: Count) -> dict[str, int]:
    """Only the difference, so that a unit edited by another program is not reset in passing."""
    trained = unit.trained if before.trained == after.trained else after.trained
    today = Count(unit.soldiers, unit.missions, trained)
    return asdict(today.plus(after.soldiers - before.soldiers, after.missions - before.missions))


def _figures(outcome: UnitOutcome | None) -> tuple[int, int] | None:
    return (outcome.lost, outcome.missions_gained) if outcome else None
