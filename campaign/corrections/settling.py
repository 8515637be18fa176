"""Bringing today's roster in line with a deed that has been corrected."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, replace

from sqlmodel import col, select

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.text import clean_line
from campaign.battles.names import OnField
from campaign.members import deeds, queries
from campaign.members.amendments import link_to
from campaign.members.deeds import Deed, Part
from campaign.members.names import with_uids
from campaign.members.records import Amendment, AmendmentKind, HeroChange, UnitChange, UnitRecord
from campaign.members.recount import Account, Count, Recount, post
from campaign.members.service import alter_hero, alter_unit
from campaign.rules.battle.aftermath import UnitOutcome
from campaign.rules.forces import SIDES, Fighter, Force, Forces, Side, Troop
from campaign.store.clock import dated
from campaign.store.tables.battles import Battle
from campaign.store.tables.missions import Mission
from campaign.store.tables.roster import Hero, Unit
from campaign.store.tables.service import HeroEntry
from campaign.store.transaction import Change, Reading
from campaign.story import news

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


@immutable(kw_only=True)
class Landing:
    """Where the difference went, for one unit. `name` and `army` are those that it had then."""

    name: str
    army: str
    unit: UnitRecord
    """As it is today."""
    heirs: tuple[UnitRecord, ...]
    """Other units that hold its soldiers, and were changed."""
    survives: bool
    """Whether any unit on the roster holds its soldiers."""
    soldiers_unplaced: int
    """Soldiers to give back, or if negative to take, for whom there was no place."""
    missions_unplaced: int


@immutable(kw_only=True)
class Settlement:
    changes: tuple[UnitChange, ...] = ()
    landings: tuple[Landing, ...] = ()
    heroes: tuple[HeroChange, ...] = ()
    remarks: tuple[str, ...] = ()
    """Sentences on what became of the wounded, the prisoners and a siege."""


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
        units = with_uids(tx, Unit, corrected)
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
        for unit in with_uids(tx, Unit, self._changes):
            # Its wounded are known only now.
            today = queries.unit_today(tx, unit)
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
            unit=queries.unit_today(tx, unit),
            heirs=tuple(it.after for it in heirs),
            survives=not recount.heirs(unit.id, step).isdisjoint(after),
            soldiers_unplaced=former.dead - part.dead - (now.spared - was.spared),
            missions_unplaced=0 if counted else part.missions - former.missions,
        )

    def _remarks(self, posted: Iterable[tuple[Account, Account]]) -> Iterator[str]:
        """For each army, how its wounded and its prisoners have changed."""
        tx, battle_id = self._tx, link_to(self._deed).get("battle_id")
        totals: dict[tuple[str, bool, bool], Counter[str]] = defaultdict(Counter)
        for was, now in posted:
            army = tx.army(tx.session.get_one(Unit, now.unit_id).army_id).name
            is_own = bool(battle_id) and now.battle_id == battle_id
            total = totals[army, bool(now.captor_id or now.foe), is_own]
            total.update(before=was.away, after=now.away, fewer_back=was.returned - now.returned)
        for (army, are_prisoners, is_own), total in totals.items():
            yield from news.corrected_casualties(army, are_prisoners, is_own, **total)

    def _alter(
        self,
        unit: Unit,
        kind: str,
        before: Mapping[int, Count],
        after: Mapping[int, Count],
        on_behalf_of: int | None = None,
    ) -> UnitChange:
        values = _moved(unit, before[unit.id], after[unit.id]) if unit.id in after else {}
        links = link_to(self._deed)
        change = alter_unit(self._tx, unit, kind, values, related_unit_id=on_behalf_of, **links)
        first = self._changes.get(unit.uid, change)
        self._changes[unit.uid] = UnitChange(first.before, change.after)
        return change


def _moved(unit: Unit, before: Count, after: Count) -> dict[str, int]:
    """The unit's new figures: those of today, plus what the correction changed.

    The recount is not copied over them, since that would undo an edit made by another program.
    """
    trained = unit.trained if before.trained == after.trained else after.trained
    today = Count(unit.soldiers, unit.missions, trained)
    return asdict(today.plus(after.soldiers - before.soldiers, after.missions - before.missions))


def _figures(outcome: UnitOutcome | None) -> tuple[int, int] | None:
    return (outcome.lost, outcome.missions_gained) if outcome else None


def named_fighters(force: Force) -> list[Fighter]:
    """Its heroes, and its commander unless that is a nameless stand-in."""
    return [it for it in (force.commander, *force.heroes) if it.name]


def note_participation(tx: Change, battle: Battle, before: Forces, after: Forces) -> None:
    """Writes in their service records who took part after all, and who did not."""
    old, new = (
        {hero.uid for side in SIDES for hero in named_fighters(forces.side(side))}
        for forces in (before, after)
    )
    for hero in with_uids(tx, Hero, old ^ new):
        kind = "enrolled" if hero.uid in new else "withdrawn"
        alter_hero(tx, hero, kind, {}, battle_id=battle.id)


def take_back_harm(tx: Change, battle: Battle) -> Iterator[HeroChange]:
    """Each hero ends up as if the battle had never been, with all that has happened since."""
    fought = select(HeroEntry.hero_id).filter_by(battle_id=battle.id, kind="battle")
    heroes = select(Hero).where(col(Hero.id).in_(fought), col(Hero.gone).is_(None))
    struck = set(tx.session.exec(select(Battle.id).filter_by(state="aborted"))) - {battle.id}
    for hero in tx.session.exec(heroes.order_by(col(Hero.id))).all():
        entries, values = tx.rows(HeroEntry, hero_id=hero.id), {}
        for harm in ("wounds", "fatigue"):
            excess = _recount(entries, harm, struck) - _recount(entries, harm, {*struck, battle.id})
            if excess and getattr(hero, harm):
                values[harm] = max(getattr(hero, harm) - excess, 0)
        if values:
            yield alter_hero(tx, hero, "corrected", values, battle_id=battle.id)


def _recount(entries: Sequence[HeroEntry], harm: str, struck: Collection[int]) -> int:
    """A hero's wounds or Fatigue, counted again without the battles that are struck out.

    The count never goes below zero. So a wound that has healed is not removed a second time.
    """
    level = 0
    for entry in entries:
        if entry.kind != "corrected" and entry.battle_id not in struck:
            level = max(level + getattr(entry, f"{harm}_change"), 0)
    return level


def check_not_both(joining: Sequence[OnField], leaving: Sequence[OnField]) -> None:
    for member in joining:
        if member in leaving:
            raise Refusal(
                _("{name} is both chosen and left out. Drop one of the two.", name=member.name)
            )


def roll_amendments(
    before: Sequence[UnitOutcome], after: Sequence[UnitOutcome], side: Side | None = None
) -> Iterator[Amendment]:
    """How one list of those who took part differs from another."""
    old, new = ({it.uid or (it.army, it.name): it for it in roll} for roll in (before, after))
    for key, unit in (old | new).items():
        whose = Amendment(kind="left", side=side, army=unit.army, who=unit.name)
        if key not in new:
            yield replace(whose, lost=unit.lost)
            continue
        if key not in old:
            yield replace(whose, kind="joined")
        lost = old[key].lost if key in old else 0
        if unit.lost != lost:
            yield replace(whose, kind="losses", before=lost, after=unit.lost)


def lost_when_left(amendments: Sequence[Amendment], troop: Troop, side: Side | None = None) -> int:
    """What a unit had lost when a correction last left it out. A mission has no `side`."""
    own = (it for it in reversed(amendments) if (it.kind, it.who) == ("left", troop.name))
    return next(
        (min(it.lost or 0, troop.soldiers) for it in own if not side or it.army == troop.army), 0
    )


def retitle(
    tx: Reading, deed: Deed, name: str | None, place: str | None, date: str | None
) -> Iterator[Amendment]:
    """Sets each that is given. A mission's name is its title."""
    typed: dict[AmendmentKind, str | None] = {"name": name, "place": place, "date": date}
    for kind, text in typed.items():
        field = "title" if kind == "name" and isinstance(deed, Mission) else kind
        before = getattr(deed, field)
        if text is not None and (after := clean_line(text)) != before:
            setattr(deed, field, after)
            if kind == "date":
                deed.day = dated(tx, after, step=deed.step)[1]
            yield Amendment(kind=kind, before=before, after=after)
