"""A roster as the tables that an export writes, whatever the format."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from campaign.i18n import _
from campaign.records.roster import ArmyRecord, HeroRecord, Roster, UnitRecord
from campaign.records.sheets import FIELDS, Export, Kind, Stamp, Values
from campaign.rules.forces import TRAITS
from campaign.sheets.stamps import write_stamp
from campaign.wording.fields import field_label, field_value

Shown = str | int | Decimal | None

_COLUMNS: dict[Kind, tuple[str, ...]] = {
    "unit": (
        *("army", "name", "type", "ranged", "soldiers", "missions", "quality", "power"),
        *("notes", "trained", "secret", "id"),
    ),
    "hero": ("army", "name", *FIELDS["hero"], "id"),
    "army": ("army", "faction", "soldiers", "power", "notes", "secret", "id"),
}


@dataclass(frozen=True)
class ExportTable:
    kind: Kind
    title: str
    headers: dict[str, str]
    """By field, in the order of the columns."""
    rows: list[dict[str, Shown]]


def export_table(roster: Roster, kind: Kind, export: Export, gm: bool) -> ExportTable:
    own = {"unit": _("Unit"), "hero": _("Hero"), "army": _("Army")}
    fields = [field for field in _COLUMNS[kind] if gm or field != "secret"]
    return ExportTable(
        kind=kind,
        title={"unit": _("Units"), "hero": _("Heroes"), "army": _("Armies")}[kind],
        headers={it: own[kind] if it == "name" else field_label(it) for it in fields},
        rows=list(_rows(roster, kind, export, fields)),
    )


def _rows(roster: Roster, kind: Kind, export: Export, fields: list[str]) -> Iterator[Values]:
    for army in roster.armies:
        members = army.units if kind == "unit" else army.heroes
        for record in (army,) if kind == "army" else members:
            values = {it: _stored(record, it) for it in fields if it not in ("army", "id")}
            stamp = Stamp(
                kind=kind,
                uid=record.uid,
                export=export,
                army_uid=army.uid,
                army=army.name,
                name=record.name,
                values=values,
            )
            shown = {it: field_value(roster.rules, it, value) for it, value in values.items()}
            yield shown | {"army": army.name, "id": write_stamp(stamp)}


def _stored(record: ArmyRecord | UnitRecord | HeroRecord, field: str) -> object:
    value = getattr(record, field)
    if isinstance(record, HeroRecord) and field == "toughness" and not record.toughness_given:
        return None
    return str(value) if field in TRAITS and value else value
