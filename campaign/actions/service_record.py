"""Reading a unit's service record, whatever has become of the unit or of its name."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal

from sqlmodel import col, select

from campaign.i18n import _
from campaign.records.service import Engagement, Forebear, ServiceLine, ServiceRecord
from campaign.store import roster
from campaign.store.file import Campaign
from campaign.store.tables.battles import Battle
from campaign.store.tables.history import Step
from campaign.store.tables.roster import Army, Unit
from campaign.store.tables.service import Mission, ServiceEntry
from campaign.store.transaction import Reading, reading
from campaign.text import clean_name, excerpt, fold, not_found


def get_service_record(campaign: Campaign, army_name: str, name: str) -> ServiceRecord:
    with reading(campaign) as tx:
        unit = _find(tx, _armies_called(tx, army_name), name)
        entries = _entries(tx, unit.id)
        namesakes = select(Unit.uid).filter_by(army_id=unit.army_id, name_key=unit.name_key)
        return ServiceRecord(
            rules=tx.rules,
            unit=roster.unit_record(tx.rules, tx.army(unit.army_id), unit),
            lines=tuple(_line(tx, entry) for entry in entries),
            battles=_battles(tx, entries),
            forebears=tuple(_forebears(tx, unit, entries)),
            namesakes=tuple(tx.session.exec(namesakes.where(Unit.id != unit.id).order_by("id"))),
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


def _armies_called(tx: Reading, name: str) -> Sequence[Army]:
    """Removed ones too, the latest first."""
    query = select(Army).filter_by(name_key=fold(clean_name(name)))
    ordered = query.order_by(col(Army.gone).is_not(None), col(Army.id).desc())
    return tx.session.exec(ordered).all() or [roster.find_army(tx, name)]


def _find(tx: Reading, armies: Sequence[Army], name: str) -> Unit:
    """The living unit of that name, else the last to have borne it in the army. A uid will do."""
    if living := roster.member_named(tx, Unit, armies[0], name):
        return living
    borne = select(ServiceEntry.name, ServiceEntry.unit_id, Unit.uid).join(
        Unit, col(ServiceEntry.unit_id) == Unit.id
    )
    borne = borne.where(col(ServiceEntry.army_id).in_([army.id for army in armies]))
    bearers = tx.session.exec(borne.order_by(col(ServiceEntry.id).desc())).all()
    for former_name, unit_id, uid in dict.fromkeys(bearers):
        if fold(name) in (fold(former_name), uid):
            return tx.session.get_one(Unit, unit_id)
    raise not_found(
        _('{army} has no unit "{name}".', army=armies[0].name, name=excerpt(name)),
        name,
        {former_name for former_name, _id, _uid in bearers},
        _("See them all: campaign unit list"),
    )


def _entries(tx: Reading, unit_id: int) -> Sequence[ServiceEntry]:
    query = select(ServiceEntry).filter_by(unit_id=unit_id)
    return tx.session.exec(query.order_by(col(ServiceEntry.id))).all()


def _line(tx: Reading, entry: ServiceEntry) -> ServiceLine:
    at = tx.session.exec(select(Step.at).filter_by(id=entry.step)).first()
    related = tx.session.get(Unit, entry.related_unit_id) if entry.related_unit_id else None
    copied = ("step", "kind", "reason", "name", "type", "ranged", "quality", "quality_before")
    counts = ("soldiers", "soldiers_change", "missions", "missions_change")
    return ServiceLine(
        **{field: getattr(entry, field) for field in copied + counts},
        at=datetime.fromisoformat(at) if at else None,
        engagement=_engagement(tx, entry),
        related=related.name if related else None,
        army=tx.army(entry.army_id).name,
        power=Decimal(entry.power),
    )


def _engagement(tx: Reading, entry: ServiceEntry) -> Engagement | None:
    if entry.battle_id:
        battle = tx.session.get_one(Battle, entry.battle_id)
        return Engagement(
            kind="battle",
            number=battle.id,
            title=battle.name,
            place=battle.place,
            date=battle.date,
            sides=(battle.attacker, battle.defender),
            history_only=battle.history_only,
            struck_out=battle.state == "aborted",
        )
    if entry.mission_id:
        mission = tx.session.get_one(Mission, entry.mission_id)
        return Engagement(
            kind="mission",
            number=mission.id,
            title=mission.title,
            place=mission.place,
            date=mission.date,
            struck_out=mission.removed,
        )
    return None


def _battles(
    tx: Reading, entries: Sequence[ServiceEntry], before_step: int | None = None
) -> tuple[Engagement, ...]:
    """The last word on each battle says whether the unit was there."""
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
    return tuple(filter(None, fought))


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
