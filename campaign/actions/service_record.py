"""Reading the service record of a unit or a hero, even one that is gone or renamed."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from math import inf
from typing import Any

from sqlmodel import col, select

from campaign.records.service import (
    Engagement,
    Forebear,
    HeroLine,
    HeroService,
    LedManoeuvre,
    ServiceLine,
    ServiceRecord,
)
from campaign.rules.battle.events import ManoeuvreRolled
from campaign.rules.forces import SIDES
from campaign.store import deeds, roster
from campaign.store.battles import stored_record
from campaign.store.file import Campaign
from campaign.store.missions import calendar_date
from campaign.store.subjects import find_even_if_gone
from campaign.store.tables.battles import Battle
from campaign.store.tables.history import Step
from campaign.store.tables.roster import Hero, Unit
from campaign.store.tables.service import HeroEntry, ServiceEntry
from campaign.store.transaction import Reading, reading
from campaign.store.war.clock import date_label
from campaign.wording import labels

AnyEntry = ServiceEntry | HeroEntry

_TAKING_PART = ("battle", "mission", "enrolled")
_OF_A_UNIT = (
    *("type", "ranged", "quality", "quality_before", "extra_soldiers", "extra_missions"),
    "away_change",
    *("soldiers", "soldiers_change", "missions", "missions_change"),
)
_OF_A_HERO = ("rank", "state", "wounds", "wounds_change", "fatigue", "fatigue_change")


def get_service_record(campaign: Campaign, army_name: str | None, name: str) -> ServiceRecord:
    with reading(campaign) as tx:
        unit = find_even_if_gone(tx, Unit, army_name, name)
        entries = _entries(tx, unit.id)
        lines = (
            ServiceLine(
                **line,
                **{field: getattr(entry, field) for field in _OF_A_UNIT},
                related=_name_today(tx, entry.related_unit_id),
                power=Decimal(entry.power),
            )
            for entry, line in _in_calendar_order(tx, entries, unit.uid)
        )
        namesakes = select(Unit.uid).filter_by(army_id=unit.army_id, name_key=unit.name_key)
        return ServiceRecord(
            rules=tx.rules,
            unit=roster.unit_today(tx, unit),
            lines=tuple(lines),
            battles=_battles(tx, entries),
            forebears=tuple(_forebears(tx, unit, entries)),
            namesakes=tuple(tx.session.exec(namesakes.where(Unit.id != unit.id).order_by("id"))),
        )


def get_hero_service(campaign: Campaign, army_name: str | None, name: str) -> HeroService:
    with reading(campaign) as tx:
        hero = find_even_if_gone(tx, Hero, army_name, name)
        query = select(HeroEntry).filter_by(hero_id=hero.id).order_by(col(HeroEntry.id))
        entries = tx.session.exec(query).all()
        lines = (
            HeroLine(**line, **{field: getattr(entry, field) for field in _OF_A_HERO})
            for entry, line in _in_calendar_order(tx, entries, hero.uid)
        )
        return HeroService(
            rules=tx.rules,
            hero=roster.hero_record(tx.rules, tx.army(hero.army_id), hero),
            gone=bool(hero.gone),
            lines=tuple(lines),
            battles=tuple(it for it in _battles(tx, entries) if not it.struck_out),
        )


def battles_borne(tx: Reading, unit: Unit) -> dict[int, str]:
    """Each battle that its soldiers fought in, by number, with the uid that they fought under."""
    entries = _entries(tx, unit.id)
    inherited = {
        battle.number: forebear.uid
        for forebear in _forebears(tx, unit, entries)
        for battle in forebear.battles
    }
    return inherited | {battle.number: unit.uid for battle in _battles(tx, entries)}


def _entries(tx: Reading, unit_id: int) -> Sequence[ServiceEntry]:
    query = select(ServiceEntry).filter_by(unit_id=unit_id)
    return tx.session.exec(query.order_by(col(ServiceEntry.id))).all()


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
            forebear, theirs = tx.session.get_one(Unit, source), _entries(tx, source)
            line.append((forebear, [it for it in theirs if it.step < entry.step]))
            yield Forebear(
                uid=forebear.uid,
                army=tx.army(forebear.army_id).name,
                name=forebear.name,
                how="split" if entry.kind == "detached" else "merged",
                into=heir.name,
                battles=_battles(tx, theirs, entry.step),
            )
