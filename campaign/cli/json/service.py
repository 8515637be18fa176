"""Service records, missions and corrections."""

from dataclasses import asdict

from campaign.cli.json.roster import Document, hero_json, promotions_json, unit_json
from campaign.records.mission import MissionSummary
from campaign.records.service import Engagement, HeroService, RecordLine, ServiceRecord
from campaign.records.settlement import Settlement


def service_json(record: ServiceRecord, gm: bool) -> Document:
    return {
        **unit_json(record.unit, gm),
        "gone": record.unit.gone,
        "service": [_line(line) for line in record.lines],
        "battles": [battle.number for battle in record.battles],
        "came_from": [
            asdict(it) | {"battles": [battle.number for battle in it.battles]}
            for it in record.forebears
        ],
    }


def hero_service_json(record: HeroService) -> Document:
    return {
        "gone": "removed" if record.gone else None,
        "service": [_line(line) for line in record.lines],
        "battles": [battle.number for battle in record.battles],
    }


def mission_json(mission: MissionSummary) -> Document:
    document = asdict(mission)
    del document["shown_date"]
    document["day"] = mission.day and mission.day._asdict()
    return {"id": document.pop("number"), **document}


def settlement_json(settlement: Settlement) -> Document:
    """The units and heroes that a correction changed, and what it could not apply."""
    return {
        "units": [unit_json(change.after) for change in settlement.changes],
        "promotions": promotions_json(settlement.changes),
        "heroes": [hero_json(change.after) for change in settlement.heroes],
        "unplaced": [
            {
                "army": it.army,
                "unit": it.name,
                "soldiers": it.soldiers_unplaced,
                "missions": it.missions_unplaced,
            }
            for it in settlement.landings
            if it.soldiers_unplaced or it.missions_unplaced
        ],
    }


def _line(line: RecordLine) -> Document:
    document: Document = asdict(line) | {
        "at": line.at and line.at.isoformat(),
        "day": line.day and line.day._asdict(),
    }
    del document["engagement"], document["place"], document["shown_date"]
    for manoeuvre in document["manoeuvres"]:
        del manoeuvre["name"]
    return document | {kind: _number(line.engagement, kind) for kind in ("battle", "mission")}


def _number(engagement: Engagement | None, kind: str) -> int | None:
    return engagement.number if engagement and engagement.kind == kind else None
