"""Following a unit through its service record: back to a past day, and on to its heirs today."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from sqlmodel import col, or_, select

from campaign.rules.forces import Troop
from campaign.rules.power import Strength, knows, power_of, quality_of
from campaign.rules.ruleset import Rules
from campaign.store.amendments import Deed, link_to
from campaign.store.tables.roster import Army, Unit
from campaign.store.tables.service import ServiceEntry
from campaign.store.transaction import Reading

_RESHAPINGS = ("split", "merged", "absorbed", "reinforced")


@dataclass(frozen=True)
class Descent:
    """What has become of the units of a battle or mission. All of it goes by unit id."""

    heirs: Mapping[int, Sequence[int]]
    """For each of them, the units that hold its soldiers now; first, the one that kept its name."""
    soldiers_applied: Mapping[int, int]
    """For each of them, what the deed and its corrections have so far changed, in whatever unit."""
    missions_owed: Mapping[int, Fraction]
    """For each heir, by how much its count differs from what the corrected deed would make it."""


class Standing(NamedTuple):
    army: Army
    troop: Troop
    raised_later: bool


def descent(tx: Reading, deed: Deed, missions_due: Mapping[int, int]) -> Descent:
    """`missions_due` is what each unit should have gained, by the deed as it now stands.

    A mission passes to both parts of a split, and is thinned by whoever joins, as in the mean.
    Whatever has been applied is taken off on the way, so no correction counts twice.
    """
    ((column, number),) = link_to(deed).items()
    heirs = {unit_id: [unit_id] for unit_id in missions_due}
    applied: dict[int, int] = defaultdict(int)
    owed = defaultdict(Fraction, {unit_id: Fraction(due) for unit_id, due in missions_due.items()})
    for entry in _entries_since(tx, deed, missions_due.keys()):
        unit, other = entry.unit_id, entry.related_unit_id
        if getattr(entry, column) == number:
            applied[other or unit] += entry.soldiers_change
            owed[unit] -= entry.missions_change
        elif entry.kind in ("split", "merged") and other:
            for line in (line for line in heirs.values() if unit in line):
                line.insert(line.index(unit) if entry.kind == "merged" else len(line), other)
            if entry.kind == "split":
                owed[other] = owed[unit]
        elif entry.soldiers and not entry.kept_missions:
            newcomers = Fraction(entry.soldiers_change, entry.soldiers)
            owed[unit] = owed[unit] * (1 - newcomers) + (owed[other] * newcomers if other else 0)
    return Descent({key: [*dict.fromkeys(line)] for key, line in heirs.items()}, applied, owed)


def troops_at(tx: Reading, rules: Rules, units: Iterable[Unit], step: int) -> Iterator[Standing]:
    """Each unit as it stood before a step; as it was raised, if that came later.

    Left out are those that had no soldiers, or whose soldiers were still part of another unit.
    """
    for unit in units:
        own = select(ServiceEntry).where(ServiceEntry.unit_id == unit.id).limit(1)
        before = own.where(ServiceEntry.step < step).order_by(col(ServiceEntry.id).desc())
        entry = tx.session.exec(before).first() or tx.session.exec(own.order_by("id")).first()
        if entry and entry.soldiers and not (entry.kind == "detached" and entry.step > step):
            army = tx.army(entry.army_id)
            yield Standing(army, _troop(rules, army, unit, entry), entry.step > step)


def ever_in(tx: Reading, army_ids: Collection[int]) -> Sequence[Unit]:
    """Every unit that has served in one of these armies, whatever has become of it."""
    served = select(ServiceEntry.unit_id).where(col(ServiceEntry.army_id).in_(army_ids))
    return tx.session.exec(select(Unit).where(col(Unit.id).in_(served)).order_by("id")).all()


def count_while_untrained(tx: Reading, unit_id: int) -> int | None:
    """The unit's missions before one of them trained it; None if it was trained in another way."""
    since: int | None = None
    while True:
        query = select(ServiceEntry).where(ServiceEntry.unit_id == unit_id)
        query = query.where(ServiceEntry.id < since) if since else query
        for entry in tx.session.exec(query.order_by(col(ServiceEntry.id).desc())):
            if _untrained(tx.rules, entry.quality_before):
                earned = entry.battle_id or entry.mission_id
                return entry.missions - entry.missions_change if earned else None
            if entry.kind == "absorbed":
                return None
            if entry.kind == "detached" and entry.related_unit_id:
                unit_id, since = entry.related_unit_id, entry.id
                break
        else:
            return None


def _troop(rules: Rules, army: Army, unit: Unit, entry: ServiceEntry) -> Troop:
    """Rules that lack its type or its training give it no power."""
    strength = Strength(
        type=entry.type,
        ranged=entry.ranged,
        soldiers=entry.soldiers,
        missions=entry.missions,
        trained=not _untrained(rules, entry.quality),
    )
    return Troop(
        **vars(strength),
        uid=unit.uid,
        army=army.name,
        name=entry.name,
        seniority=unit.id,
        quality=quality_of(rules, strength.missions, strength.trained),
        power=power_of(rules, strength) if knows(rules, strength) else Decimal(0),
    )


def _untrained(rules: Rules, quality: str | None) -> bool:
    return quality in rules.qualities and rules.qualities[quality].untrained


def _entries_since(tx: Reading, deed: Deed, unit_ids: Collection[int]) -> list[ServiceEntry]:
    """The deed's own entries, and every later reshaping of these units and of their heirs."""
    ((column, number),) = link_to(deed).items()
    query = select(ServiceEntry).where(
        ServiceEntry.step >= deed.step,
        or_(col(ServiceEntry.kind).in_(_RESHAPINGS), getattr(ServiceEntry, column) == number),
    )
    entries: list[ServiceEntry] = []
    seen, fresh = set(unit_ids), set(unit_ids)
    while fresh:
        found = tx.session.exec(query.where(col(ServiceEntry.unit_id).in_(fresh))).all()
        entries += found
        heirs = {it.related_unit_id for it in found if it.kind in ("split", "merged")}
        fresh = {unit_id for unit_id in heirs if unit_id} - seen
        seen |= fresh
    return sorted(entries, key=lambda entry: entry.id)
