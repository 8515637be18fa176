"""Units as they stood at a past step, read from their service records."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from sqlmodel import col, select

from campaign.rules.forces import Troop
from campaign.rules.power import Strength, knows, power_of, quality_of
from campaign.rules.ruleset import Rules
from campaign.store.tables.roster import Army, Unit
from campaign.store.tables.service import ServiceEntry
from campaign.store.transaction import Reading


class Standing(NamedTuple):
    army: Army
    troop: Troop
    raised_later: bool


def troops_at(tx: Reading, rules: Rules, units: Iterable[Unit], step: int) -> Iterator[Standing]:
    """Each unit as it stood before a step. One raised after that step is given as it was raised.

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


def _troop(rules: Rules, army: Army, unit: Unit, entry: ServiceEntry) -> Troop:
    """Rules that lack its type or its training give it no power."""
    strength = Strength(
        type=entry.type,
        ranged=entry.ranged,
        soldiers=entry.soldiers,
        missions=entry.missions,
        trained=entry.trained,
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
