"""A roster as the tables that an export writes, whatever the format."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from campaign.i18n import _
from campaign.records.roster import ArmyRecord, HeroRecord, Roster, UnitRecord
from campaign.records.sheets import FIELDS, Export, Extent, Kind, Stamp, Values
from campaign.rules.traits import Trait
from campaign.sheets.stamps import write_stamp
from campaign.wording.fields import field_label, field_value

Shown = str | int | Decimal | None

# Any other field follows these, in the order of the table of fields.
_FIRST_COLUMNS: dict[Kind, tuple[str, ...]] = {
    "unit": (
        *("army", "name", "type", "ranged", "soldiers", "missions", "quality", "power"),
        *("notes", "trained", "upkeep"),
    ),
    "hero": ("army", "name"),
    "army": ("army", "faction", "soldiers", "power", "upkeep", "purse"),
}


@dataclass(frozen=True)
class Contents:
    """All that goes into one file. `purses` are by the army's uid."""

    roster: Roster
    purses: Mapping[str, Decimal]
    export: Export
    gm: bool


@dataclass(frozen=True)
class ExportTable:
    kind: Kind
    title: str
    headers: dict[str, str]
    """By field, in the order of the columns."""
    rows: list[dict[str, Shown]]


def export_table(contents: Contents, kind: Kind) -> ExportTable:
    rules, own = contents.roster.rules, {"unit": _("Unit"), "hero": _("Hero"), "army": _("Army")}
    is_shown = {
        "secret": contents.gm,
        "upkeep": any(rules.cost_of(it) is not None for it in rules.types),
        "purse": bool(contents.purses),
    }
    columns = dict.fromkeys((*_FIRST_COLUMNS[kind], *FIELDS[kind], "id"))
    fields = [field for field in columns if is_shown.get(field, True)]
    return ExportTable(
        kind=kind,
        title={"unit": _("Units"), "hero": _("Heroes"), "army": _("Armies")}[kind],
        headers={it: own[kind] if it == "name" else field_label(it) for it in fields},
        rows=list(_rows(contents, kind, fields)),
    )


def _rows(contents: Contents, kind: Kind, fields: list[str]) -> Iterator[Values]:
    held = [it for it in fields if it not in ("army", "purse", "id")]
    for army in contents.roster.armies:
        members = army.units if kind == "unit" else army.heroes
        for record in (army,) if kind == "army" else members:
            values = {it: _stored(record, it) for it in held}
            stamped = {it: values[it] for it in FIELDS[kind] if it in values}
            if kind == "unit":  # The rules may give another by the time the file is back.
                stamped["quality"] = values["quality"]
            if kind == "army" and army.uid in contents.purses:
                values["purse"] = contents.purses[army.uid]
                stamped["purse"] = f"{values['purse']:.2f}"
            stamp = Stamp(
                kind=kind,
                uid=record.uid,
                export=contents.export,
                army_uid=army.uid,
                army=army.name,
                name=record.name,
                values=stamped,
                extent=None if kind == "army" else Extent(len(members), members[-1].uid),
            )
            shown = {it: field_value(contents.roster.rules, it, values[it]) for it in values}
            yield shown | {"army": army.name, "id": write_stamp(stamp)}


def _stored(record: ArmyRecord | UnitRecord | HeroRecord, field: str) -> object:
    value = getattr(record, field)
    if isinstance(record, HeroRecord) and field == "toughness" and not record.toughness_given:
        return None
    return str(value) if isinstance(value, Trait) else value
