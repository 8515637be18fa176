"""Looking back: a unit's or a hero's service record, even one that is gone or renamed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from math import inf
from typing import Any, Literal, NamedTuple

from sqlmodel import col, select

from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import fold
from campaign.base.text import clean_name, excerpt, fitting, not_found
from campaign.battles.stored import stored_record
from campaign.members import deeds, queries
from campaign.members.deeds import calendar_date
from campaign.members.names import (
    Member,
    army_or_faction,
    ever_called,
    find_armies,
    find_member,
    with_merged,
    with_uids,
)
from campaign.members.records import HeroRecord, UnitRecord
from campaign.rules import labels
from campaign.rules.battle.events import ManoeuvreRolled
from campaign.rules.forces import SIDES, Troop
from campaign.rules.power import Strength, knows, power_of, quality_of
from campaign.rules.ruleset import Rules
from campaign.rules.war.calendar import Date
from campaign.store.clock import date_label
from campaign.store.log import former_army_names
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Army, Hero, Unit
from campaign.store.tables.service import HeroEntry, ServiceEntry
from campaign.store.tables.steps import Step
from campaign.store.transaction import Campaign, Reading, reading

Names = list[tuple[str, str]]
"""Pairs of a uid and a name."""

AnyEntry = ServiceEntry | HeroEntry

_TAKING_PART = ("battle", "mission", "enrolled")
_OF_A_UNIT = (
    *("type", "ranged", "quality", "extra_soldiers", "extra_missions", "away_change"),
    *("soldiers", "soldiers_change", "missions", "missions_change"),
)
_OF_A_HERO = ("rank", "state", "wounds", "wounds_change", "fatigue", "fatigue_change")


@immutable(kw_only=True)
class Engagement:
    """A battle or a mission, as last corrected. A battle with no name has an empty `title`."""

    kind: str
    """battle or mission."""
    number: int
    title: str
    place: str
    date: str
    """As typed."""
    day: int | None = None
    shown_date: str = ""
    sides: tuple[str, str] | None = None
    """A battle's attacker and defender."""
    history_only: bool = False
    struck_out: bool = False


@immutable(kw_only=True)
class LedManoeuvre:
    """One round's manoeuvre in a battle. `name` is as the battle's own rules call it."""

    round: int
    manoeuvre: str
    name: str
    unit: str
    leader: str | None
    succeeded: bool


@immutable(kw_only=True)
class RecordLine:
    """What a line of either kind of service record says."""

    place: int
    """Its place in the order of entry, from 0. Its figures follow from the line before that."""
    step: int
    at: datetime | None
    date: str
    """As typed, for it or for its battle or mission."""
    day: Date | None
    shown_date: str
    """Its day in the calendar, written out; else the date typed for it, if any."""
    kind: str
    engagement: Engagement | None
    manoeuvres: tuple[LedManoeuvre, ...]
    reason: str | None
    army: str
    name: str


@immutable(kw_only=True)
class HeroLine(RecordLine):
    """One change, and the hero as they stood afterwards. HeroEntry lists the kinds."""

    rank: str
    state: str
    wounds: int
    wounds_change: int
    fatigue: int
    fatigue_change: int


@immutable(kw_only=True)
class ServiceLine(RecordLine):
    """One change, and the unit as it stood afterwards. ServiceEntry lists the kinds."""

    related: str | None
    """The other unit, by the name that it has today."""
    extra_soldiers: int | None
    extra_missions: int | None
    away_change: int | None
    type: str
    ranged: str | None
    soldiers: int
    soldiers_change: int
    missions: int
    missions_change: int
    quality: str
    quality_before: str | None
    power: Decimal


@immutable(kw_only=True)
class Forebear:
    """A unit whose soldiers passed into this one, and the battles that they had fought by then."""

    uid: str
    army: str
    name: str
    how: Literal["split", "merged"]
    into: str
    """The unit that took the soldiers: this one, or another forebear."""
    battles: tuple[Engagement, ...]


@immutable(kw_only=True)
class ServiceRecord:
    rules: Rules
    unit: UnitRecord
    lines: tuple[ServiceLine, ...]
    """In the order of the calendar."""
    battles: tuple[Engagement, ...]
    """Those that it really fought in."""
    forebears: tuple[Forebear, ...]
    namesakes: tuple[str, ...]
    """The uids of other units that bore this name in the army, and have left the roster."""


@immutable(kw_only=True)
class HeroService:
    rules: Rules
    hero: HeroRecord
    gone: bool
    lines: tuple[HeroLine, ...]
    """In the order of the calendar."""
    battles: tuple[Engagement, ...]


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


def armies_and_merged(tx: Reading, name: str) -> set[str]:
    """The uids of those that ever had this name, and of the armies that they have taken in."""
    named = with_uids(tx, Army, _armies_ever_named(tx, name))
    return {army.uid for army in with_merged(tx, named)}


def _armies_ever_named(tx: Reading, name: str) -> set[str]:
    connection = tx.connection
    names: Names = [(uid, it) for uid, it in tx.session.exec(select(Army.uid, Army.name))]
    names += former_army_names(connection)
    if not any(fold(known) == fold(name) for _uid, known in names):
        _title, armies = army_or_faction(tx, name)
        if armies:
            return {army.uid for army in armies}
    message = _('There is no army "{name}".', name=excerpt(name))
    return _bearers(names, name, message, _("See them all: campaign army list"))


def units_ever_named(tx: Reading, name: str, armies: set[str] | None) -> set[str]:
    """With `armies`, only a unit that has served in one of them."""
    served = select(ServiceEntry.unit_id, ServiceEntry.name, ServiceEntry.army_id)
    unit_id, bore, army_id = served.distinct().subquery().c
    query = select(Unit.uid, bore, Army.uid).where(Unit.id == unit_id, Army.id == army_id)
    service = tx.session.exec(query).all()
    wanted = {uid for uid, _name, army in service if armies is None or army in armies}
    names = [(uid, known) for uid, known, _army in service if uid in wanted]
    message = _('There is no unit "{name}".', name=excerpt(name))
    return _bearers(names, name, message, _("See them all: campaign unit list"))


def find_even_if_gone(tx: Reading, table: type[Member], army: str | None, name: str) -> Member:
    """The living bearer of a name, else the last to have borne it, else one that it is short for.

    A uid will do for the name.
    """
    armies = None if army is None else _armies_called(tx, army)
    bearers = ever_called(tx, table, name, armies)
    present = [it for it in bearers if _bears(it, fold(clean_name(name)), armies)]
    if len(present) == 1:
        return present[0]
    if bearers and not present:
        return bearers[0]
    return find_member(tx, table, armies[0].name if armies and len(armies) == 1 else army, name)


def _bears(member: Member, key: str, armies: Sequence[Army] | None) -> bool:
    is_there = not armies or member.army_id in (army.id for army in armies)
    return is_there and not member.gone and member.name_key == key


def _armies_called(tx: Reading, name: str) -> Sequence[Army]:
    """All that have this name, removed ones too; else a faction's, or one that it is short for."""
    return tx.rows(Army, name_key=fold(clean_name(name))) or find_armies(tx, name)[1]


def _bearers(names: Names, typed: str, message: str, otherwise: str) -> set[str]:
    fits = {fold(it) for it in fitting(typed, (name for _uid, name in names))}
    key = fits.pop() if len(fits) == 1 else fold(typed)
    if uids := {uid for uid, name in names if fold(name) == key}:
        return uids
    raise not_found(message, typed, (name for _uid, name in names), otherwise)


def get_service_record(campaign: Campaign, army_name: str | None, name: str) -> ServiceRecord:
    with reading(campaign) as tx:
        unit = find_even_if_gone(tx, Unit, army_name, name)
        entries = tx.rows(ServiceEntry, unit_id=unit.id)
        lines = (
            ServiceLine(
                **line,
                **{field: getattr(entry, field) for field in _OF_A_UNIT},
                quality_before=None
                if entry.quality_before is None
                else entry.quality_before or entry.quality,
                related=_name_today(tx, entry.related_unit_id),
                power=Decimal(entry.power),
            )
            for entry, line in _in_calendar_order(tx, entries, unit.uid)
        )
        namesakes = select(Unit.uid).filter_by(army_id=unit.army_id, name_key=unit.name_key)
        return ServiceRecord(
            rules=tx.rules,
            unit=queries.unit_today(tx, unit),
            lines=tuple(lines),
            battles=_battles(tx, entries),
            forebears=tuple(_forebears(tx, unit, entries)),
            namesakes=tuple(tx.session.exec(namesakes.where(Unit.id != unit.id).order_by("id"))),
        )


def get_hero_service(campaign: Campaign, army_name: str | None, name: str) -> HeroService:
    with reading(campaign) as tx:
        hero = find_even_if_gone(tx, Hero, army_name, name)
        entries = tx.rows(HeroEntry, hero_id=hero.id)
        lines = (
            HeroLine(**line, **{field: getattr(entry, field) for field in _OF_A_HERO})
            for entry, line in _in_calendar_order(tx, entries, hero.uid)
        )
        return HeroService(
            rules=tx.rules,
            hero=queries.hero_record(tx.rules, tx.army(hero.army_id), hero),
            gone=bool(hero.gone),
            lines=tuple(lines),
            battles=tuple(it for it in _battles(tx, entries) if not it.struck_out),
        )


def battles_borne(tx: Reading, unit: Unit) -> dict[int, str]:
    """Each battle that its soldiers fought in, by number, with the uid that they fought under."""
    entries = tx.rows(ServiceEntry, unit_id=unit.id)
    inherited = {
        battle.number: forebear.uid
        for forebear in _forebears(tx, unit, entries)
        for battle in forebear.battles
    }
    return inherited | {battle.number: unit.uid for battle in _battles(tx, entries)}


def _name_today(tx: Reading, unit_id: int | None) -> str | None:
    return tx.session.get_one(Unit, unit_id).name if unit_id else None


def _in_calendar_order(
    tx: Reading, entries: Sequence[AnyEntry], uid: str
) -> list[tuple[Any, dict[str, Any]]]:
    """Each entry, with the fields of its `RecordLine`.

    The first entry stays first, and one that has no day stays behind the one entered before it.
    """
    placed, position = [], -inf
    for place, entry in enumerate(entries):
        engagement = _engagement(tx, entry)
        took_part = engagement if entry.kind in _TAKING_PART else None
        day = took_part.day if took_part else entry.day
        if place and day is not None:
            position = day
        at = tx.session.exec(select(Step.at).filter_by(id=entry.step)).first()
        typed = getattr(entry, "date", None) or ""
        line = {
            **{field: getattr(entry, field) for field in ("step", "kind", "reason", "name")},
            "place": place,
            "at": datetime.fromisoformat(at) if at else None,
            "date": took_part.date if took_part else typed,
            "day": calendar_date(tx, day),
            "shown_date": date_label(tx, typed, day),
            "engagement": engagement,
            "manoeuvres": tuple(_manoeuvres(tx, entry, uid)),
            "army": tx.army(entry.army_id).name,
        }
        placed.append((position, entry, line))
    return [(entry, line) for _day, entry, line in sorted(placed, key=lambda it: it[0])]


def _manoeuvres(tx: Reading, entry: AnyEntry, uid: str) -> Iterator[LedManoeuvre]:
    """Those of a battle that the unit made, or that the hero led."""
    if entry.kind != "battle" or not entry.battle_id:
        return
    battle = tx.session.get_one(Battle, entry.battle_id)
    if not tx.rule_set(battle.rule_set_id).leading.enabled:  # Spares reading its moves.
        return
    record = stored_record(tx, battle)
    forces = (record.force(side) for side in SIDES)
    hero = [
        (it.name, it.army) for own in forces for it in (own.commander, *own.heroes) if it.uid == uid
    ]
    for event in record.events:
        if isinstance(event, ManoeuvreRolled) and (
            event.unit_uid == uid or (event.who, event.army) in hero
        ):
            yield LedManoeuvre(
                round=event.round,
                manoeuvre=event.manoeuvre,
                name=labels.manoeuvre_name(record.rules, event.manoeuvre),
                unit=event.unit,
                leader=event.who,
                succeeded=event.check.successes > 0,
            )


def _engagement(tx: Reading, entry: AnyEntry) -> Engagement | None:
    if not (key := deeds.linked_key(entry)):
        return None
    deed = deeds.find_deed(tx, key)
    return Engagement(
        **key._asdict(),
        **deeds.heading_of(deed),
        place=deed.place,
        date=deed.date,
        day=deed.day,
        shown_date=date_label(tx, deed.date, deed.day),
    )


def _battles(
    tx: Reading, entries: Sequence[AnyEntry], before_step: int | None = None
) -> tuple[Engagement, ...]:
    """Those that it took part in. The latest entry about each battle decides."""
    last_word = {
        entry.battle_id: entry
        for entry in entries
        if entry.battle_id and entry.kind in ("battle", "enrolled", "withdrawn")
    }
    fought = (
        _engagement(tx, entry)
        for number, entry in sorted(last_word.items())
        if entry.kind != "withdrawn"
        and (before_step is None or tx.session.get_one(Battle, number).step < before_step)
    )
    return tuple(sorted(filter(None, fought), key=lambda it: -inf if it.day is None else it.day))


def _forebears(tx: Reading, unit: Unit, entries: Sequence[ServiceEntry]) -> Iterator[Forebear]:
    """The nearest first. What a forebear took in after it gave its soldiers is not inherited."""
    seen = {unit.id}
    line = [(unit, entries)]
    for heir, own in line:
        for entry in reversed(own):
            source = entry.related_unit_id
            if entry.kind not in ("detached", "absorbed") or not source or source in seen:
                continue
            seen.add(source)
            forebear = tx.session.get_one(Unit, source)
            theirs = tx.rows(ServiceEntry, unit_id=source)
            line.append((forebear, [it for it in theirs if it.step < entry.step]))
            yield Forebear(
                uid=forebear.uid,
                army=tx.army(forebear.army_id).name,
                name=forebear.name,
                how="split" if entry.kind == "detached" else "merged",
                into=heir.name,
                battles=_battles(tx, theirs, entry.step),
            )
